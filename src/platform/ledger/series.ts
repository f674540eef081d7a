import { required } from '../../core/collections.ts';
import type { Series, Visit } from '../../core/model/series.ts';
import type { Database } from './database.ts';

export class SeriesStore {
  private readonly database: Database;

  constructor(database: Database) {
    this.database = database;
  }

  private select(condition: string, ...values: string[]): Series[] {
    return this.database
      .all<{ series: string }>(`SELECT series FROM series WHERE ${condition} ORDER BY rowid DESC`, ...values)
      .map(({ series }) => JSON.parse(series) as Series);
  }

  /** It becomes the latest of its folder. */
  put(series: Series): void {
    const isLive = !series.cancelled && !!(series.round || series.schedule);
    const sql = 'INSERT OR REPLACE INTO series VALUES (?, ?, ?, ?)';
    this.database.run(sql, series.id, series.root, Number(isLive), JSON.stringify(series));
  }

  find(id: string): Series | undefined {
    return this.select('id = ?', id)[0];
  }

  get(id: string): Series {
    return required(this.find(id), `Series ${id}`);
  }

  update(id: string, changes: Partial<Series>): void {
    this.database.transaction(() => this.put({ ...this.get(id), ...changes }));
  }

  latestOf(root: string): Series | undefined {
    return this.select('root = ?', root)[0];
  }

  /** Those with a schedule, or a round in progress. */
  live(): Series[] {
    return this.select('live');
  }

  addVisit(visit: Visit): void {
    const { series, round, position } = visit;
    this.database.run(
      'INSERT OR IGNORE INTO visits VALUES (?, ?, ?, ?)',
      series,
      round,
      position,
      JSON.stringify(visit),
    );
  }

  private selectVisits(condition: string, ...values: string[]): Visit[] {
    return this.database
      .all<{ visit: string }>(`SELECT visit FROM visits WHERE ${condition} ORDER BY rowid`, ...values)
      .map(({ visit }) => JSON.parse(visit) as Visit);
  }

  /** The oldest first. */
  visits(series: string): Visit[] {
    return this.selectVisits('series = ?', series);
  }

  /** Those of one round, after the first few. */
  visitsOf(series: string, round: string, skipped: number): Visit[] {
    const later = 'SELECT rowid FROM visits WHERE series = ? AND round = ? ORDER BY rowid LIMIT -1 OFFSET ?';
    return this.selectVisits(`rowid IN (${later})`, series, round, String(skipped));
  }

  /** Each repository's last, by its position. */
  lastVisits(series: string): Map<number, Visit> {
    const last = this.selectVisits(
      'rowid IN (SELECT max(rowid) FROM visits WHERE series = ? GROUP BY position)',
      series,
    );
    return new Map(last.map((visit) => [visit.position, visit]));
  }
}
