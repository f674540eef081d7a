import fs from 'node:fs';
import path from 'node:path';
import { Blobs } from './blobs.ts';
import { Memos } from './cache.ts';
import { Campaigns } from './campaigns.ts';
import { Database } from './database.ts';
import { Decisions } from './decisions.ts';
import { Events } from './events.ts';
import { Sheets } from './findings.ts';
import { Landings } from './landings.ts';
import { Plans } from './plans.ts';
import { Reviews } from './reviews.ts';
import { migrate } from './schema.ts';
import { SeriesStore } from './series.ts';
import { Marks } from './suppressions.ts';
import { Transitions } from './transitions.ts';

/** Makes an empty ledger under another name first: SQLite does not wait for its lock when it changes journal mode. */
function create(file: string): void {
  const draft = `${file}.${process.pid}`;
  const database = new Database(draft);
  database.exec('PRAGMA page_size = 16384; PRAGMA journal_mode = WAL');
  database.close();
  try {
    fs.linkSync(draft, file);
  } catch (error) {
    if (!fs.existsSync(file)) throw error;
  } finally {
    fs.rmSync(draft);
  }
}

/** All that Remedy stores, and the one authority for decisions. */
export class Ledger {
  readonly blobs: Blobs;
  readonly memos: Memos;
  readonly campaigns: Campaigns;
  readonly sheets: Sheets;
  readonly plans: Plans;
  readonly events: Events;
  readonly decisions: Decisions;
  readonly marks: Marks;
  readonly landings: Landings;
  readonly reviews: Reviews;
  readonly series: SeriesStore;
  readonly transitions: Transitions;
  private readonly database: Database;

  constructor(home: string) {
    const file = path.join(home, 'ledger.db');
    if (!fs.existsSync(file)) create(file);
    const database = new Database(file);
    migrate(database);
    this.database = database;
    this.blobs = new Blobs(database);
    this.memos = new Memos(database);
    this.campaigns = new Campaigns(database);
    this.sheets = new Sheets(database, this.blobs);
    this.plans = new Plans(database, this.blobs);
    this.events = new Events(database);
    this.decisions = new Decisions(database);
    this.marks = new Marks(database);
    this.landings = new Landings(database);
    this.reviews = new Reviews(database);
    this.series = new SeriesStore(database);
    this.transitions = new Transitions(database);
  }

  transaction<T>(body: () => T): T {
    return this.database.transaction(body);
  }

  snapshot<T>(body: () => T): T {
    return this.database.snapshot(body);
  }

  /** Gives the room of deleted rows back to the disk. */
  compact(): void {
    this.database.exec('VACUUM; PRAGMA wal_checkpoint(TRUNCATE)');
  }

  close(): void {
    this.database.close();
  }
}
