// The table of the rejections and vetoes in force, with one row for each file.
import type { Suppression } from '../../core/index.ts';
import { Table } from './database.ts';

export class Suppressions extends Table {
  set(repository: string, path: string, suppressions: readonly Suppression[]): void {
    const sql = 'INSERT OR REPLACE INTO suppressions VALUES (?, ?, ?)';
    if (suppressions.length) this.database.run(sql, repository, path, JSON.stringify(suppressions));
    else this.database.run('DELETE FROM suppressions WHERE repository = ? AND path = ?', repository, path);
  }

  paths(repository: string): string[] {
    return this.database.column('SELECT path FROM suppressions WHERE repository = ? ORDER BY path', repository);
  }

  on(repository: string, path: string): Suppression[] {
    const sql = 'SELECT suppressions FROM suppressions WHERE repository = ? AND path = ?';
    return this.database.parsed<Suppression[]>(sql, repository, path)[0] ?? [];
  }

  /** A suppression that followed a rename is here under both names. */
  all(repository: string): Suppression[] {
    return this.paths(repository).flatMap((path) => this.on(repository, path));
  }

  remove(repository: string, isRemoved: (suppression: Suppression) => boolean): void {
    for (const path of this.paths(repository)) {
      const suppressions = this.on(repository, path);
      const kept = suppressions.filter((suppression) => !isRemoved(suppression));
      if (kept.length < suppressions.length) this.set(repository, path, kept);
    }
  }
}
