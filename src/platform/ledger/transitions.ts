// The table of Remedy's own edits, so that what refers to a file's old bytes can follow them.
import type { Splice } from '../../core/index.ts';
import { Table } from './database.ts';

/** A change that Remedy landed in one file. `before` and `after` are digests, or null for absence. */
export interface Transition {
  path: string;
  newPath: string | null;
  before: string | null;
  after: string | null;
  splices: readonly Splice[];
}

type Sides = [path: string, newPath: string | null, before: string | null, after: string | null];

type Row = Omit<Transition, 'splices'> & { splices: string };

const parsed = <R extends Row>(row: R) => ({ ...row, splices: JSON.parse(row.splices) as Splice[] });

export class Transitions extends Table {
  add(repository: string, landing: string, { path, newPath, before, after, splices }: Transition): void {
    const sql = 'INSERT INTO transitions VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)';
    const at = new Date().toISOString();
    this.database.run(sql, repository, landing, path, newPath, before, after, JSON.stringify(splices), at);
  }

  /** What has landed in a file since a time, in order, also under the names that it was given meanwhile. */
  since(repository: string, time: string, path: string): (Transition & { landing: string })[] {
    const sql = 'SELECT * FROM transitions WHERE repository = ? AND path = ? AND at >= ?';
    const names = new Set([path]);
    const rows: (Row & { id: number; landing: string })[] = [];
    for (const name of names) {
      for (const row of this.database.all<(typeof rows)[number]>(sql, repository, name, time)) {
        rows.push(row);
        if (row.newPath) names.add(row.newPath);
      }
    }
    return rows.sort((a, b) => a.id - b.id).map(parsed);
  }

  /** When Remedy last changed this version of a file. */
  lastLeft(repository: string, path: string, digest: string): string | undefined {
    const sql = 'SELECT at FROM transitions WHERE repository = ? AND path = ? AND before = ? ORDER BY id DESC LIMIT 1';
    return this.database.one<{ at: string }>(sql, repository, path, digest)?.at;
  }

  /** What these landings changed, in order, without the position maps. */
  ofLandings(repository: string, landings: readonly string[]): Sides[] {
    // One JSON value crosses from SQLite far faster than thousands of rows.
    const sql = `SELECT json_group_array(json_array(path, newPath, before, after) ORDER BY id) AS sides FROM transitions
      WHERE repository = ? AND landing IN (SELECT value FROM json_each(?))`;
    return JSON.parse(this.database.one<{ sides: string }>(sql, repository, JSON.stringify(landings))?.sides ?? '[]');
  }

  /** The shortest series of Remedy's own changes that turns one version of a file into another, if there is one. */
  between(repository: string, path: string, from: string, to: string): Transition[] | undefined {
    const sql =
      'SELECT path, newPath, before, after, splices FROM transitions WHERE repository = ? AND path = ? ORDER BY id DESC';
    const rows = this.database.all<Row>(sql, repository, path);
    const routes = new Map<string | null, Row[]>([[from, []]]);
    for (const [version, route] of routes) {
      if (version === to) return route.map(parsed);
      for (const row of rows)
        if (row.before === version && !routes.has(row.after)) routes.set(row.after, [...route, row]);
    }
    return undefined;
  }
}
