import { required } from '../../core/collections.ts';
import type { CampaignEnd } from '../../core/model/lifecycle.ts';
import type { CampaignRequest, IntakeSummary } from '../../core/model/request.ts';
import type { Database } from './database.ts';

export interface Campaign {
  id: string;
  root: string;
  /** Set by a step that works in Remedy's own worktree, which `root` then names: the user's checkout. */
  checkout?: string;
  repository: string;
  startedAt: string;
  request: CampaignRequest;
  /** Set once the findings are in. */
  intake: IntakeSummary | null;
  end: CampaignEnd | null;
  /** Why it halted, or why its input is invalid. */
  problem: string | null;
}

type Row = Omit<Campaign, 'request' | 'intake'> & { request: string; intake: string | null };

export class Campaigns {
  private readonly database: Database;

  constructor(database: Database) {
    this.database = database;
  }

  private select(condition: string, ...values: string[]): Campaign[] {
    return this.database.all<Row>(`SELECT * FROM campaigns WHERE ${condition}`, ...values).map((row) => ({
      ...row,
      request: JSON.parse(row.request) as CampaignRequest,
      intake: JSON.parse(row.intake ?? 'null') as IntakeSummary | null,
    }));
  }

  add({ id, root, repository, request }: Pick<Campaign, 'id' | 'root' | 'repository' | 'request'>): void {
    const sql = 'INSERT INTO campaigns (id, root, repository, startedAt, request) VALUES (?, ?, ?, ?, ?)';
    this.database.run(sql, id, root, repository, new Date().toISOString(), JSON.stringify(request));
  }

  find(id: string): Campaign | undefined {
    return this.select('id = ?', id)[0];
  }

  get(id: string): Campaign {
    return required(this.find(id), `Campaign ${id}`);
  }

  /** The latest first. One whose input was refused does not count. */
  ofCheckout(root: string): Campaign[] {
    return this.select("root = ? AND end IS NOT 'invalid' ORDER BY rowid DESC", root);
  }

  all(): Campaign[] {
    return this.select('true ORDER BY rowid');
  }

  open(): Campaign[] {
    return this.select('end IS NULL ORDER BY rowid');
  }

  setIntake(id: string, intake: IntakeSummary): void {
    this.database.run('UPDATE campaigns SET intake = ? WHERE id = ?', JSON.stringify(intake), id);
  }

  /** False if it had ended already. */
  end(id: string, end: CampaignEnd, problem?: string): boolean {
    return (
      this.database.run(
        'UPDATE campaigns SET end = ?, problem = ? WHERE id = ? AND end IS NULL',
        end,
        problem ?? null,
        id,
      ) > 0
    );
  }
}
