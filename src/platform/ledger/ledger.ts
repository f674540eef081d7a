// The ledger: one SQLite file with all that Remedy stores, and the one authority for decisions.
import fs from 'node:fs';
import path from 'node:path';
import type { CheckSummary, FirstCheckout, ReportedFiles, Verification } from '../../core/index.ts';
import type { KnownReview, Queue, ReviewTarget, Worktree } from '../../core/model/review.ts';
import type { Agenda, Execution, FinalCheck } from '../../core/model/spec-driven.ts';
import { Blobs } from './blobs.ts';
import { Campaigns } from './campaigns.ts';
import { Cache, Database, Records } from './database.ts';
import { Decisions } from './decisions.ts';
import { Events } from './events.ts';
import { Findings } from './findings.ts';
import { Landings } from './landings.ts';
import { Plans } from './plans.ts';
import { Reviews } from './reviews.ts';
import { MIGRATIONS, migrate } from './schema.ts';
import { SeriesStore } from './series.ts';
import { Suppressions } from './suppressions.ts';
import { Transitions } from './transitions.ts';

/** Makes an empty ledger under another name first: SQLite does not wait for its lock when it changes journal mode. */
function create(file: string): void {
  using folder = fs.mkdtempDisposableSync(`${file}-`);
  const draft = path.join(folder.path, 'ledger.db');
  const database = new Database(draft);
  database.exec('PRAGMA page_size = 16384; PRAGMA journal_mode = WAL');
  migrate(database);
  database.close();
  try {
    fs.linkSync(draft, file);
  } catch (error) {
    if (!fs.existsSync(file)) throw error;
  }
}

function tablesIn(database: Database) {
  const blobs = new Blobs(database);
  return {
    blobs,
    campaigns: new Campaigns(database),
    findings: new Findings(database, blobs),
    plans: new Plans(database, blobs),
    events: new Events(database),
    decisions: new Decisions(database),
    suppressions: new Suppressions(database),
    landings: new Landings(database),
    transitions: new Transitions(database),
    reviews: new Reviews(database),
    series: new SeriesStore(database),
    cache: new Cache(database),

    // These are keyed by a campaign's id.
    queues: new Records<Queue>(database, 'queues'),
    codeOwners: new Records<{ name?: string; text?: string }>(database, 'code_owners'),
    reviewTargets: new Records<ReviewTarget>(database, 'review_targets'),
    knownReviews: new Records<KnownReview[]>(database, 'known_reviews'),
    worktrees: new Records<Worktree>(database, 'worktrees'),
    verifications: new Records<Verification>(database, 'verifications'),
    /** For each finding of an undo, its number in the campaign that is undone. */
    undoneFindings: new Records<number[]>(database, 'undone_findings'),
    agendas: new Records<Agenda>(database, 'agendas'),
    finalChecks: new Records<FinalCheck>(database, 'final_checks'),

    // These are keyed by a plan's name.
    checkSummaries: new Records<CheckSummary[]>(database, 'check_summaries'),
    executions: new Records<Execution>(database, 'executions'),
    /** The first finding of a task's plan, whose outcome is that of the executor's work. */
    taskFindings: new Records<number>(database, 'task_findings'),

    // These are keyed by a clone's first commit.
    repositoryNames: new Records<string>(database, 'repository_names'),
    firstCheckouts: new Records<FirstCheckout>(database, 'first_checkouts'),

    /** Keyed by a repository and a report's digest. */
    reportedFiles: new Records<ReportedFiles>(database, 'reported_files'),
    /** Its one key is `task-queue`. */
    engine: new Records<string>(database, 'engine'),
  };
}

export type Ledger = ReturnType<typeof tablesIn> &
  Pick<Database, 'transaction' | 'snapshot' | 'close'> & {
    /** Gives the room of deleted rows back to the disk. */
    compact(): void;
  };

export interface LedgerOptions {
  onChange?: () => void;
  /** Keeps the engine that wrote an older format away, for as long as the ledger is migrated. */
  excludeEngine?: () => Disposable | undefined;
}

export function openLedger(home: string, { onChange, excludeEngine }: LedgerOptions = {}): Ledger {
  const file = path.join(home, 'ledger.db');
  if (!fs.existsSync(file)) create(file);
  const database = new Database(file);
  migrate(database, MIGRATIONS, excludeEngine);
  database.onChange = onChange;
  return {
    ...tablesIn(database),
    transaction: (body) => database.transaction(body),
    snapshot: (body) => database.snapshot(body),
    compact: () => database.exec('VACUUM; PRAGMA wal_checkpoint(TRUNCATE)'),
    close: () => database.close(),
  };
}
