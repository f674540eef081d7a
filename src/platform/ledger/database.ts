import { DatabaseSync, type StatementSync } from 'node:sqlite';

export type Value = string | number | Buffer | null;

const BUSY_TIMEOUT_MS = 120_000;

const SQLITE_BUSY = 5;

export class Database {
  private readonly connection: DatabaseSync;
  private readonly statements = new Map<string, StatementSync>();

  constructor(file: string) {
    this.connection = new DatabaseSync(file);
    this.connection.exec(`PRAGMA busy_timeout = ${BUSY_TIMEOUT_MS}; PRAGMA synchronous = FULL`);
  }

  private prepared(sql: string): StatementSync {
    return this.statements.getOrInsertComputed(sql, () => this.connection.prepare(sql));
  }

  exec(sql: string): void {
    this.connection.exec(sql);
  }

  /** Returns the number of rows changed. */
  run(sql: string, ...values: Value[]): number {
    return Number(this.prepared(sql).run(...values).changes);
  }

  all<Row>(sql: string, ...values: Value[]): Row[] {
    return this.prepared(sql).all(...values) as Row[];
  }

  one<Row>(sql: string, ...values: Value[]): Row | undefined {
    return this.all<Row>(sql, ...values)[0];
  }

  /** Takes the write lock at once, so what the body reads still holds when it writes. A nested call joins its parent. */
  transaction<T>(body: () => T): T {
    return this.within('BEGIN IMMEDIATE', body);
  }

  /** Reads that all see one moment. */
  snapshot<T>(body: () => T): T {
    return this.within('BEGIN', body);
  }

  private within<T>(begin: string, body: () => T): T {
    if (this.connection.isTransaction) return body();
    this.exec(begin);
    try {
      const result = body();
      this.exec('COMMIT');
      return result;
    } catch (error) {
      if (this.connection.isTransaction) this.exec('ROLLBACK');
      throw error;
    }
  }

  close(): void {
    this.statements.clear();
    this.connection.close();
  }
}

/** Takes a lock that the operating system releases however this process ends. Returns its release, if it was free. */
export function tryLock(file: string): (() => void) | undefined {
  const connection = new DatabaseSync(file);
  try {
    connection.exec('PRAGMA busy_timeout = 0; PRAGMA journal_mode = OFF; BEGIN IMMEDIATE');
    return () => {
      connection.exec('COMMIT');
      connection.close();
    };
  } catch (error) {
    connection.close();
    if ((error as { errcode?: number }).errcode === SQLITE_BUSY) return undefined;
    throw error;
  }
}
