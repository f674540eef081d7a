// The table of signed decisions.
import type { SignedDecision, Statement } from '../../core/index.ts';
import { Table } from './database.ts';

/** A decision whose signature was verified. Its id is the digest of its statement. */
export interface RecordedDecision extends SignedDecision {
  id: string;
  type: Statement['type'];
  repository: string;
  planDigest: string | null;
  by: string;
  /** The fingerprint of the key that signed it. */
  signer: string;
  /** The landing that used this approval. An approval is used once. */
  landing: string | null;
}

export class Decisions extends Table {
  /** False if it was recorded before. */
  add(decision: Omit<RecordedDecision, 'landing'>): boolean {
    const { id, type, repository, planDigest, by, signer, statement, signature } = decision;
    const sql = 'INSERT OR IGNORE INTO decisions VALUES (?, ?, ?, ?, ?, ?, ?, ?, NULL)';
    return this.database.run(sql, id, type, repository, planDigest, by, signer, statement, signature) > 0;
  }

  find(id: string): RecordedDecision | undefined {
    return this.database.one('SELECT * FROM decisions WHERE id = ?', id);
  }

  /** In the order in which they were recorded. */
  ofRepository(repository: string): RecordedDecision[] {
    return this.database.all('SELECT * FROM decisions WHERE repository = ? ORDER BY rowid', repository);
  }

  /** The approvals of one version of a plan that a landing used; with null, those that none has. */
  approvals(planDigest: string, landing: string | null): RecordedDecision[] {
    const sql = 'SELECT * FROM decisions WHERE planDigest = ? AND landing IS ? ORDER BY rowid';
    return this.database.all(sql, planDigest, landing);
  }

  spend(planDigest: string, landing: string): void {
    this.database.run('UPDATE decisions SET landing = ? WHERE planDigest = ? AND landing IS NULL', landing, planDigest);
  }
}
