// The history of each campaign. One event can change the state of any number of findings.
import type { EventKind, EventOf, FindingState, LedgerEvent, NewEvent, StateChange } from '../../core/index.ts';
import { canMove } from '../../core/index.ts';
import { Table, type Value } from './database.ts';
import { FindingStates, moves, type PackedStateChange, packStateChange } from './finding-states.ts';
import { countFindings } from './findings.ts';

type Row = { plan: string | null; data: string | null; stateChanges?: string };

const COLUMNS = 'id, campaign, plan, at, type, summary, data';
/** The events that a webhook is told of. */
const IS_NOTICE = "(type LIKE 'review-%' OR type IN ('done', 'halted', 'cancelled'))";

function eventOf({ plan, data, stateChanges: _stateChanges, ...row }: Row): LedgerEvent {
  return { ...row, plan: plan ?? undefined, data: data ? JSON.parse(data) : undefined } as LedgerEvent;
}

export class Events extends Table {
  record(campaign: string, plan: string | undefined, { type, summary, key, data, stateChanges = [] }: NewEvent): void {
    const changes = stateChanges.filter(({ members }) => members.length > 0);
    const packed = changes.length ? JSON.stringify(changes.map(packStateChange)) : null;
    this.database.transaction(() => {
      if (key && this.withKey(key)) return;
      this.checkLifecycle(campaign, changes);
      const sql = `INSERT INTO events (campaign, plan, at, type, summary, key, data, stateChanges)
        VALUES (?, ?, ?, ?, ?, ?, ?, ?)`;
      const json = data ? JSON.stringify(data) : null;
      const at = new Date().toISOString();
      this.database.run(sql, campaign, plan ?? null, at, type, summary, key ?? null, json, packed);
    });
  }

  private checkLifecycle(campaign: string, changes: readonly StateChange[]): void {
    if (!changes.some(({ status }) => status)) return;
    const states = this.findingStates(campaign);
    for (const { status, members } of changes) {
      if (!status) continue;
      for (const n of members) {
        const from = states.statusOf(n);
        if (from !== status && !canMove(from, status))
          throw new Error(`A remediation cannot go from ${from} to ${status}`);
      }
    }
  }

  private select(condition: string, ...values: Value[]): LedgerEvent[] {
    const sql = `SELECT ${COLUMNS} FROM events WHERE ${condition} ORDER BY id`;
    return this.database.all<Row>(sql, ...values).map(eventOf);
  }

  withKey(key: string): LedgerEvent | undefined {
    return this.select('key = ?', key)[0];
  }

  after(campaign: string, id = 0): LedgerEvent[] {
    return this.select('campaign = ? AND id > ?', campaign, id);
  }

  ofType<Type extends EventKind['type']>(campaign: string, ...types: Type[]): EventOf<Type>[] {
    const condition = 'campaign = ? AND type IN (SELECT value FROM json_each(?))';
    return this.select(condition, campaign, JSON.stringify(types)) as EventOf<Type>[];
  }

  undeliveredNotices(campaign: string): LedgerEvent[] {
    return this.select(`campaign = ? AND NOT isDelivered AND ${IS_NOTICE}`, campaign);
  }

  markDelivered(id: number): void {
    this.database.run('UPDATE events SET isDelivered = 1 WHERE id = ?', id);
  }

  /** Of a checkout's latest other campaigns, those in which a fix has gone stale. */
  campaignsWithStaleFixes(root: string, except: string): string[] {
    const sql = `SELECT id FROM (SELECT id FROM campaigns WHERE root = ? AND id != ? ORDER BY rowid DESC LIMIT 50) AS recent
      WHERE EXISTS (SELECT 1 FROM events WHERE campaign = recent.id AND instr(stateChanges, '"status":"stale"'))`;
    return this.database.all<{ id: string }>(sql, root, except).map(({ id }) => id);
  }

  lastId(): number {
    return this.database.one<{ id: number | null }>('SELECT max(id) AS id FROM events')?.id ?? 0;
  }

  private withStateChanges(campaign: string): { event: LedgerEvent; changes: PackedStateChange[] }[] {
    const sql = `SELECT ${COLUMNS}, stateChanges FROM events WHERE campaign = ? AND stateChanges IS NOT NULL ORDER BY id`;
    const rows = this.database.all<Required<Row>>(sql, campaign);
    return rows.map((row) => ({ event: eventOf(row), changes: JSON.parse(row.stateChanges) as PackedStateChange[] }));
  }

  /** The events that concern one finding, each with what it did to that finding. */
  ofFinding(campaign: string, n: number): (LedgerEvent & Partial<FindingState>)[] {
    return this.withStateChanges(campaign).flatMap(({ event, changes }) => {
      const own = changes.filter((change) => moves(change, n));
      const { outcome, reason, status }: Partial<FindingState> = Object.assign({}, ...own);
      return own.length ? [{ ...event, outcome, reason, status }] : [];
    });
  }

  findingStates(campaign: string): FindingStates {
    return this.database.snapshot(() => {
      const changes = this.withStateChanges(campaign).flatMap((each) => each.changes);
      return new FindingStates(countFindings(this.database, campaign), changes);
    });
  }
}
