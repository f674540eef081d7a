import type { Database } from './database.ts';

/** Small JSON values by kind and key: identifiers, and results cached by content. */
export class Memos {
  private readonly database: Database;

  constructor(database: Database) {
    this.database = database;
  }

  get<T>(kind: string, key: string): T | undefined {
    const row = this.database.one<{ value: string }>('SELECT value FROM memos WHERE kind = ? AND key = ?', kind, key);
    return row && (JSON.parse(row.value) as T);
  }

  all<T>(kind: string): T[] {
    return this.database
      .all<{ value: string }>('SELECT value FROM memos WHERE kind = ? ORDER BY rowid', kind)
      .map(({ value }) => JSON.parse(value) as T);
  }

  /** One commit for all of them. */
  setAll(kind: string, values: Iterable<[key: string, value: unknown]>): void {
    this.database.transaction(() => {
      for (const [key, value] of values) this.set(kind, key, value);
    });
  }

  delete(kind: string, key: string): void {
    this.database.run('DELETE FROM memos WHERE kind = ? AND key = ?', kind, key);
  }

  set(kind: string, key: string, value: unknown): void {
    this.database.run('INSERT OR REPLACE INTO memos VALUES (?, ?, ?)', kind, key, JSON.stringify(value));
  }
}
