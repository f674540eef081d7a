import { canMove } from '../../core/model/lifecycle.ts';
import type { Movement } from '../../core/model/records.ts';
import type { Database } from './database.ts';
import { moves, type PackedMovement, packMovement, Standings } from './finding-states.ts';
import { countFindings } from './findings.ts';

export interface NewEvent {
  campaign: string;
  plan?: string;
  type: string;
  /** One sentence for a person. */
  summary: string;
  /** An event with a key is recorded once, however often its step is repeated. */
  key?: string;
  data?: Record<string, unknown>;
  movements?: Movement[];
}

export interface LedgerEvent extends Omit<NewEvent, 'key' | 'movements'> {
  id: number;
  at: string;
}

type Row = Omit<LedgerEvent, 'data' | 'plan'> & { plan: string | null; data: string | null };

const COLUMNS = 'id, campaign, plan, at, type, summary, data';

function eventOf({ id, campaign, plan, at, type, summary, data }: Row): LedgerEvent {
  return { id, campaign, plan: plan ?? undefined, at, type, summary, data: data ? JSON.parse(data) : undefined };
}

/** What happened, in order. One event moves any number of findings, and is part of the history of each. */
export class Events {
  private readonly database: Database;

  constructor(database: Database) {
    this.database = database;
  }

  record({ campaign, plan, type, summary, key, data, movements = [] }: NewEvent): void {
    this.database.transaction(() => {
      if (key && this.withKey(key)) return;
      const moving = movements.filter(({ members }) => members.length > 0);
      this.checkLifecycle(campaign, moving);
      this.database.run(
        'INSERT INTO events (campaign, plan, at, type, summary, key, data, movements) VALUES (?, ?, ?, ?, ?, ?, ?, ?)',
        campaign,
        plan ?? null,
        new Date().toISOString(),
        type,
        summary,
        key ?? null,
        data ? JSON.stringify(data) : null,
        moving.length ? JSON.stringify(moving.map(packMovement)) : null,
      );
    });
  }

  private checkLifecycle(campaign: string, movements: readonly Movement[]): void {
    if (!movements.some(({ status }) => status)) return;
    const standings = this.standings(campaign);
    for (const { status, members } of movements) {
      for (const n of status ? members : []) {
        const from = standings.statusOf(n);
        if (status && from !== status && !canMove(from, status))
          throw new Error(`A remediation cannot go from ${from} to ${status}`);
      }
    }
  }

  withKey(key: string): LedgerEvent | undefined {
    return this.database.all<Row>(`SELECT ${COLUMNS} FROM events WHERE key = ?`, key).map(eventOf)[0];
  }

  after(campaign: string, id = 0): LedgerEvent[] {
    return this.database
      .all<Row>(`SELECT ${COLUMNS} FROM events WHERE campaign = ? AND id > ? ORDER BY id`, campaign, id)
      .map(eventOf);
  }

  /** Those of a checkout's other campaigns in which a fix has gone stale, the latest few. */
  campaignsWithStaleFixes(root: string, except: string): string[] {
    const sql = `SELECT id FROM (SELECT id FROM campaigns WHERE root = ? AND id != ? ORDER BY rowid DESC LIMIT 50) AS recent
      WHERE EXISTS (SELECT 1 FROM events WHERE campaign = recent.id AND instr(movements, '"status":"stale"'))`;
    return this.database.all<{ id: string }>(sql, root, except).map(({ id }) => id);
  }

  lastId(): number {
    return this.database.one<{ id: number | null }>('SELECT max(id) AS id FROM events')?.id ?? 0;
  }

  private moving(campaign: string): { event: LedgerEvent; movements: PackedMovement[] }[] {
    const sql = `SELECT ${COLUMNS}, movements FROM events WHERE campaign = ? AND movements IS NOT NULL ORDER BY id`;
    return this.database
      .all<Row & { movements: string }>(sql, campaign)
      .map((row) => ({ event: eventOf(row), movements: JSON.parse(row.movements) as PackedMovement[] }));
  }

  /** The events that concern one finding, each with what it did to that finding. */
  ofFinding(campaign: string, n: number): (LedgerEvent & Omit<Movement, 'members' | 'shifts'>)[] {
    return this.moving(campaign).flatMap(({ event, movements }) => {
      const own = movements.filter((movement) => moves(movement, n));
      const { outcome, reason, status }: Partial<PackedMovement> = Object.assign({}, ...own);
      return own.length ? [{ ...event, outcome, reason, status }] : [];
    });
  }

  standings(campaign: string): Standings {
    return this.database.snapshot(
      () =>
        new Standings(
          countFindings(this.database, campaign),
          this.moving(campaign).flatMap(({ movements }) => movements),
        ),
    );
  }
}
