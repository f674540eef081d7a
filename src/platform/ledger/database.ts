// The connection to SQLite, and what the ledger's tables have in common.
import { DatabaseSync, type StatementSync } from 'node:sqlite';
import { isBusyDatabase } from '../../core/index.ts';

export type Value = string | number | Buffer | null;

const BUSY_TIMEOUT_MS = 20_000;

export class Database {
  /** Called after each write has been committed. */
  onChange?: () => void;
  private readonly connection: DatabaseSync;
  private readonly statements = new Map<string, StatementSync>();

  constructor(file: string) {
    this.connection = new DatabaseSync(file, { timeout: BUSY_TIMEOUT_MS });
    this.connection.exec('PRAGMA synchronous = FULL');
  }

  private prepared(sql: string): StatementSync {
    return this.statements.getOrInsertComputed(sql, () => this.connection.prepare(sql));
  }

  exec(sql: string): void {
    this.connection.exec(sql);
  }

  /** Returns the number of rows changed. */
  run(sql: string, ...values: Value[]): number {
    return this.transaction(() => Number(this.prepared(sql).run(...values).changes));
  }

  all<Row>(sql: string, ...values: Value[]): Row[] {
    return this.prepared(sql).all(...values) as Row[];
  }

  one<Row>(sql: string, ...values: Value[]): Row | undefined {
    return this.all<Row>(sql, ...values)[0];
  }

  /** The values of a query for one column. */
  column<T>(sql: string, ...values: Value[]): T[] {
    return this.all<object>(sql, ...values).map((row) => Object.values(row)[0] as T);
  }

  /** The same for a column that holds JSON. */
  parsed<T>(sql: string, ...values: Value[]): T[] {
    return this.column<string>(sql, ...values).map((json) => JSON.parse(json) as T);
  }

  /** Takes the write lock at once, so what the body reads still holds when it writes. A nested call joins its parent. */
  transaction<T>(body: () => T): T {
    return this.within('BEGIN IMMEDIATE', body, this.onChange);
  }

  /** Runs reads that all see one moment. */
  snapshot<T>(body: () => T): T {
    return this.within('BEGIN', body);
  }

  private within<T>(begin: string, body: () => T, onCommit?: () => void): T {
    if (this.connection.isTransaction) return body();
    this.exec(begin);
    try {
      const result = body();
      this.exec('COMMIT');
      onCommit?.();
      return result;
    } catch (error) {
      if (this.connection.isTransaction) this.exec('ROLLBACK');
      throw error;
    }
  }

  close(): void {
    if (this.connection.isOpen) this.connection.close();
  }
}

export abstract class Table {
  protected readonly database: Database;

  constructor(database: Database) {
    this.database = database;
  }
}

/** A table that holds one type of record, each under its key. */
export class Records<Item> extends Table {
  private readonly name: string;

  constructor(database: Database, name: string) {
    super(database);
    this.name = name;
  }

  get(key: string): Item | undefined {
    return this.database.parsed<Item>(`SELECT value FROM ${this.name} WHERE key = ?`, key)[0];
  }

  all(): Item[] {
    return this.database.parsed(`SELECT value FROM ${this.name} ORDER BY rowid`);
  }

  set(key: string, item: Item): void {
    this.database.run(`INSERT OR REPLACE INTO ${this.name} VALUES (?, ?)`, key, JSON.stringify(item));
  }

  delete(key: string): void {
    this.database.run(`DELETE FROM ${this.name} WHERE key = ?`, key);
  }
}

/** Takes a lock that the operating system releases however this process ends. Undefined if another holds it. */
export function tryLock(file: string): Disposable | undefined {
  const connection = new DatabaseSync(file);
  try {
    connection.exec('PRAGMA journal_mode = OFF; BEGIN IMMEDIATE');
    return connection;
  } catch (error) {
    connection.close();
    if (isBusyDatabase(error)) return undefined;
    throw error;
  }
}

// Results that cost time to compute. Nothing is decided by them, so the table may be emptied at any moment.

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
