// The table of landings, with the lease and the fence that let only one write in a checkout.
import { type LandingResult, PassingFault, required, type SkippedFix } from '../../core/index.ts';
import { Table } from './database.ts';

/** A gate that did not exit 0, or a check that objects to what a search would keep. */
export interface GateFailure {
  /** "gate `npm test` exited 1". */
  what: string;
  outputDigest: string;
  isCheck?: true;
}

/** One write of some approved fixes, with the gates run over it. */
export interface Trial {
  /** Packed finding numbers. */
  selection: string;
  /** The digest of its journal. */
  journal: string;
  /** Null when every gate passed. Absent until they have run. */
  failure?: GateFailure | null;
  purpose?: string;
  milliseconds?: number;
}

export interface OpenJournal {
  /** The digest of the list of files, with their old and new versions. */
  digest: string;
  /** No file of the checkout has changed before `committing`. */
  step: 'staging' | 'staged' | 'committing' | 'written' | 'restoring';
}

export interface LandingProgress {
  /** Approved fixes that the checks took out. Absent until the checks have run. */
  vetoes?: SkippedFix[];
  /** Packed: the fixes whose scanner still reports their finding after the change. */
  unconfirmed?: string;
  trials: Trial[];
  journal?: OpenJournal;
  /** What went wrong. Once anything has, no further trial starts. */
  problems: string[];
  result?: LandingResult;
  /** Set when what the last trial wrote has stayed. */
  kept?: boolean;
}

/** Acting on an approval. While it is `leased`, it alone may write in its checkout. */
export interface Landing extends LandingProgress {
  id: string;
  campaign: string;
  plan: string;
  planDigest: string;
  root: string;
  state: 'approved' | 'leased' | 'ended';
}

type Row = Omit<Landing, keyof LandingProgress> & { progress: string };

/** An attempt that timed out and woke after another took its place. */
export class FencedOut extends PassingFault {}

export class Landings extends Table {
  private select(condition: string, ...values: string[]): Landing[] {
    const sql = `SELECT id, campaign, plan, planDigest, root, state, progress FROM landings WHERE ${condition} ORDER BY rowid`;
    const rows = this.database.all<Row>(sql, ...values);
    return rows.map(({ progress, ...row }) => ({ ...row, ...(JSON.parse(progress) as LandingProgress) }));
  }

  add({ id, campaign, plan, planDigest, root }: Omit<Row, 'state' | 'progress'>): void {
    const progress: LandingProgress = { trials: [], problems: [] };
    const sql = "INSERT INTO landings VALUES (?, ?, ?, ?, ?, 'approved', 0, ?)";
    this.database.run(sql, id, campaign, plan, planDigest, root, JSON.stringify(progress));
  }

  get(id: string): Landing {
    return required(this.select('id = ?', id)[0], `Landing ${id}`);
  }

  ofCampaign(campaign: string): Landing[] {
    return this.select('campaign = ?', campaign);
  }

  unfinished(campaign: string): Landing[] {
    return this.select("campaign = ? AND state != 'ended'", campaign);
  }

  leaseOn(root: string): Landing | undefined {
    return this.select("root = ? AND state = 'leased'", root)[0];
  }

  /** The landing of a plan that has begun and not ended. */
  unfinishedOf(campaign: string, plan: string): Landing | undefined {
    return this.select("campaign = ? AND plan = ? AND state != 'ended'", campaign, plan)[0];
  }

  /** Grows with every attempt at a step that may write in the checkout. */
  attemptsIn(root: string): number {
    return this.database.column<number>('SELECT total(fence) FROM landings WHERE root = ?', root)[0] ?? 0;
  }

  /** False while another landing holds the checkout. */
  tryLease(id: string): boolean {
    this.database.run("UPDATE OR IGNORE landings SET state = 'leased' WHERE id = ? AND state = 'approved'", id);
    return this.get(id).state !== 'approved';
  }

  update(id: string, changes: Partial<LandingProgress>): void {
    this.database.transaction(() => {
      const stored = this.database.one<Pick<Row, 'progress'>>('SELECT progress FROM landings WHERE id = ?', id);
      const row = required(stored, `Landing ${id}`);
      const progress = JSON.stringify({ ...JSON.parse(row.progress), ...changes });
      const sql = "UPDATE landings SET progress = ?, state = iif(?, 'ended', state) WHERE id = ? AND state != 'ended'";
      this.database.run(sql, progress, changes.result ? 1 : 0, id);
    });
  }

  /** Shuts out every earlier attempt, and returns the guard that this attempt's writes must run in. */
  takeFence(id: string): <T>(write: () => T) => T {
    const current = (): number | undefined =>
      this.database.one<{ fence: number }>("SELECT fence FROM landings WHERE id = ? AND state != 'ended'", id)?.fence;
    const taken = this.database.transaction(() => {
      this.database.run('UPDATE landings SET fence = fence + 1 WHERE id = ?', id);
      return current();
    });
    return (write) =>
      this.database.transaction(() => {
        if (taken === undefined || current() !== taken)
          throw new FencedOut(`A later attempt has taken over landing ${id}`);
        return write();
      });
  }
}
