// The table of campaigns: what was asked for, and how each stands or ended.
import { type CampaignEnd, type CampaignRequest, type IntakeSummary, required } from '../../core/index.ts';
import { Table } from './database.ts';

export interface Campaign {
  id: string;
  root: string;
  /** The user's checkout. It is set by a step that works in Remedy's own worktree, which `root` then names. */
  checkout?: string;
  repository: string;
  startedAt: string;
  request: CampaignRequest;
  /** Set once the findings are in. */
  intake: IntakeSummary | null;
  end: CampaignEnd | null;
  /** Why it halted, why its input is invalid, or while it has not ended, why it is parked. */
  problem: string | null;
  isPaused: boolean;
  /** Set once it is being stopped. No approval is taken any more, while landings are rolled back. */
  stopping: 'cancelled' | 'halted' | null;
  /** True from its end until its claims are verified. */
  isVerifying: boolean;
  isPruned: boolean;
}

type Changes = Partial<Pick<Campaign, 'problem' | 'isPaused' | 'stopping' | 'isVerifying' | 'isPruned'>>;
type Row = Omit<Campaign, 'request' | 'intake'> & { request: string; intake: string | null };

export class Campaigns extends Table {
  private select(condition: string, ...values: string[]): Campaign[] {
    return this.database.all<Row>(`SELECT * FROM campaigns WHERE ${condition}`, ...values).map((row) => ({
      ...row,
      request: JSON.parse(row.request) as CampaignRequest,
      intake: JSON.parse(row.intake ?? 'null') as IntakeSummary | null,
      isPaused: !!row.isPaused,
      isVerifying: !!row.isVerifying,
      isPruned: !!row.isPruned,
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

  /** A checkout's campaigns, the latest first. One whose input was refused does not count. */
  ofCheckout(root: string): Campaign[] {
    return this.select("root = ? AND end IS NOT 'invalid' ORDER BY rowid DESC", root);
  }

  all(): Campaign[] {
    return this.select('true ORDER BY rowid');
  }

  /** The campaigns that still need a workflow. */
  unfinished(): Campaign[] {
    return this.select('end IS NULL OR isVerifying ORDER BY rowid');
  }

  setIntake(id: string, intake: IntakeSummary): void {
    this.database.run('UPDATE campaigns SET intake = ? WHERE id = ?', JSON.stringify(intake), id);
  }

  update(id: string, changes: Changes): void {
    for (const [column, value] of Object.entries(changes)) {
      const stored = typeof value === 'boolean' ? Number(value) : value;
      this.database.run(`UPDATE campaigns SET ${column} = ? WHERE id = ?`, stored, id);
    }
  }

  /** False if it had ended already. */
  end(id: string, end: CampaignEnd, problem?: string): boolean {
    const sql = 'UPDATE campaigns SET end = ?, problem = ? WHERE id = ? AND end IS NULL';
    return this.database.run(sql, end, problem ?? null, id) > 0;
  }
}
