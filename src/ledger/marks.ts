import type { RejectionReason } from '../contracts/decision.js';
import type { Database } from './database.js';

/** A standing "no" to a finding or to one correction. It outlives its campaign. */
export interface Mark {
  path: string;
  /** The id of a finding or of a remediation. */
  target: string;
  kind: 'finding' | 'remediation';
  /** The id of the signed decision. */
  decision: string;
  by: string;
  reason: RejectionReason;
}

export class Marks {
  constructor(private readonly database: Database) {}

  set(repository: string, mark: Mark): void {
    this.database.run(
      'INSERT OR REPLACE INTO marks VALUES (?, ?, ?, ?, ?)',
      repository,
      mark.path,
      mark.target,
      mark.kind,
      JSON.stringify(mark),
    );
  }

  all(repository: string): Mark[] {
    return this.database
      .all<{ mark: string }>('SELECT mark FROM marks WHERE repository = ?', repository)
      .map(({ mark }) => JSON.parse(mark) as Mark);
  }
}
