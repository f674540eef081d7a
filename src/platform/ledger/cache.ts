// Results that cost time to compute. Nothing is decided by them, so the table may be emptied at any moment.
import { Table } from './database.ts';

export class Cache extends Table {
  get<T>(kind: string, key: string): T | undefined {
    return this.database.parsed<T>('SELECT value FROM cache WHERE kind = ? AND key = ?', kind, key)[0];
  }

  set(kind: string, key: string, value: unknown): void {
    this.database.run('INSERT OR REPLACE INTO cache VALUES (?, ?, ?)', kind, key, JSON.stringify(value));
  }

  /** Stores many values with one commit. */
  setAll(kind: string, values: Iterable<[key: string, value: unknown]>): void {
    this.database.transaction(() => {
      for (const [key, value] of values) this.set(kind, key, value);
    });
  }
}
