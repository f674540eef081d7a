import type { Mark } from '../../core/model/suppression.ts';
import type { Database } from './database.ts';

/** Standing rejections and vetoes, one row for each file. */
export class Marks {
  private readonly database: Database;

  constructor(database: Database) {
    this.database = database;
  }

  set(repository: string, path: string, marks: readonly Mark[]): void {
    if (marks.length)
      this.database.run('INSERT OR REPLACE INTO marks VALUES (?, ?, ?)', repository, path, JSON.stringify(marks));
    else this.database.run('DELETE FROM marks WHERE repository = ? AND path = ?', repository, path);
  }

  paths(repository: string): string[] {
    return this.database
      .all<{ path: string }>('SELECT path FROM marks WHERE repository = ? ORDER BY path', repository)
      .map(({ path }) => path);
  }

  on(repository: string, path: string): Mark[] {
    const sql = 'SELECT marks FROM marks WHERE repository = ? AND path = ?';
    return JSON.parse(this.database.one<{ marks: string }>(sql, repository, path)?.marks ?? '[]') as Mark[];
  }

  /** A mark that followed a rename is here under both names. */
  all(repository: string): Mark[] {
    return this.paths(repository).flatMap((path) => this.on(repository, path));
  }

  remove(repository: string, isRemoved: (mark: Mark) => boolean): void {
    for (const path of this.paths(repository)) {
      const marks = this.on(repository, path);
      const kept = marks.filter((mark) => !isRemoved(mark));
      if (kept.length < marks.length) this.set(repository, path, kept);
    }
  }
}
