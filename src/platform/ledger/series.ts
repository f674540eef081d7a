// The tables of series and of their repositories' runs.
import { type RepositoryRun, required, type Series } from '../../core/index.ts';
import { Table } from './database.ts';

export class SeriesStore extends Table {
  private select(condition: string, ...values: string[]): Series[] {
    const sql = `SELECT series FROM series WHERE ${condition} ORDER BY series ->> 'orderedAt' DESC`;
    return this.database.parsed(sql, ...values);
  }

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

  addRun(run: RepositoryRun): void {
    const { series, round, position } = run;
    const sql = 'INSERT OR IGNORE INTO repository_runs VALUES (?, ?, ?, ?)';
    this.database.run(sql, series, round, position, JSON.stringify(run));
  }

  private selectRuns(condition: string, ...values: string[]): RepositoryRun[] {
    return this.database.parsed(`SELECT run FROM repository_runs WHERE ${condition} ORDER BY rowid`, ...values);
  }

  /** The oldest first. */
  runs(series: string): RepositoryRun[] {
    return this.selectRuns('series = ?', series);
  }

  /** Those of one round, after the first few. */
  runsOf(series: string, round: string, skipped: number): RepositoryRun[] {
    const later = 'SELECT rowid FROM repository_runs WHERE series = ? AND round = ? ORDER BY rowid LIMIT -1 OFFSET ?';
    return this.selectRuns(`rowid IN (${later})`, series, round, String(skipped));
  }

  /** Each repository's last, by its position. */
  lastRuns(series: string): Map<number, RepositoryRun> {
    const latest = 'SELECT max(rowid) FROM repository_runs WHERE series = ? GROUP BY position';
    const last = this.selectRuns(`rowid IN (${latest})`, series);
    return new Map(last.map((run) => [run.position, run]));
  }
}
