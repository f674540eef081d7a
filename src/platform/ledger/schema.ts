// The ledger's tables, as a list of migrations.
import { SetupError } from '../../core/index.ts';
import type { Database } from './database.ts';

/** Moves the memos of one kind in a ledger of format 1 to a table of their own. */
const tableFrom = ([kind, table]: [string, string]): string => `
  CREATE TABLE ${table} (key TEXT PRIMARY KEY, value TEXT NOT NULL);
  INSERT INTO ${table} SELECT key, value FROM memos WHERE kind = '${kind}' ORDER BY rowid;`;

const MEMO_TABLES = {
  queue: 'queues',
  owners: 'code_owners',
  venue: 'review_targets',
  known: 'known_reviews',
  worktree: 'worktrees',
  verification: 'verifications',
  'undone-findings': 'undone_findings',
  'sdd-agenda': 'agendas',
  'sdd-final-check': 'final_checks',
  'check summaries': 'check_summaries',
  'sdd-execution': 'executions',
  'sdd-work': 'task_findings',
  repository: 'repository_names',
  'first-checkout': 'first_checkouts',
  report: 'reported_files',
  engine: 'engine',
};

/** Entry `n` takes a ledger from format `n` to `n + 1`. A released entry never changes. */
export const MIGRATIONS: readonly string[] = [
  `
  CREATE TABLE blobs (digest TEXT PRIMARY KEY, bytes BLOB NOT NULL);
  CREATE TABLE memos (kind TEXT NOT NULL, key TEXT NOT NULL, value TEXT NOT NULL, PRIMARY KEY (kind, key));
  CREATE TABLE campaigns (
    id TEXT PRIMARY KEY, root TEXT NOT NULL, repository TEXT NOT NULL, startedAt TEXT NOT NULL,
    request TEXT NOT NULL, intake TEXT, end TEXT, problem TEXT
  );
  CREATE INDEX campaigns_by_root ON campaigns (root);
  CREATE TABLE sheets (
    campaign TEXT NOT NULL, first INTEGER NOT NULL, count INTEGER NOT NULL, entry TEXT NOT NULL, ids TEXT NOT NULL,
    PRIMARY KEY (campaign, first)
  );
  CREATE TABLE plans (digest TEXT PRIMARY KEY, name TEXT NOT NULL, header TEXT NOT NULL);
  CREATE INDEX plans_by_name ON plans (name);
  CREATE TABLE heads (
    name TEXT PRIMARY KEY, campaign TEXT NOT NULL, digest TEXT NOT NULL, phase TEXT NOT NULL,
    checked TEXT, "commit" TEXT, offers INTEGER NOT NULL DEFAULT 0
  );
  CREATE INDEX heads_by_campaign ON heads (campaign);
  CREATE TABLE events (
    id INTEGER PRIMARY KEY, campaign TEXT NOT NULL, plan TEXT, at TEXT NOT NULL, type TEXT NOT NULL,
    summary TEXT NOT NULL, key TEXT UNIQUE, data TEXT, movements TEXT
  );
  CREATE INDEX events_by_campaign ON events (campaign, id);
  CREATE TABLE decisions (
    id TEXT PRIMARY KEY, type TEXT NOT NULL, repository TEXT NOT NULL, planDigest TEXT, "by" TEXT NOT NULL,
    signer TEXT NOT NULL, statement TEXT NOT NULL, signature TEXT NOT NULL, landing TEXT
  );
  CREATE INDEX decisions_by_plan ON decisions (planDigest);
  CREATE TABLE marks (
    repository TEXT NOT NULL, path TEXT NOT NULL, marks TEXT NOT NULL, PRIMARY KEY (repository, path)
  );
  CREATE TABLE landings (
    id TEXT PRIMARY KEY, campaign TEXT NOT NULL, plan TEXT NOT NULL, planDigest TEXT NOT NULL, root TEXT NOT NULL,
    state TEXT NOT NULL, fence INTEGER NOT NULL DEFAULT 0, progress TEXT NOT NULL
  );
  CREATE INDEX landings_by_campaign ON landings (campaign);
  CREATE UNIQUE INDEX one_lease_for_each_checkout ON landings (root) WHERE state = 'leased';
  CREATE TABLE reviews (plan TEXT PRIMARY KEY, campaign TEXT NOT NULL, review TEXT NOT NULL);
  CREATE INDEX reviews_by_campaign ON reviews (campaign);
  CREATE TABLE series (id TEXT PRIMARY KEY, root TEXT NOT NULL, live INTEGER NOT NULL, series TEXT NOT NULL);
  CREATE TABLE visits (
    series TEXT NOT NULL, round TEXT NOT NULL, position INTEGER NOT NULL, visit TEXT NOT NULL,
    PRIMARY KEY (series, round, position)
  );
  CREATE TABLE transitions (
    id INTEGER PRIMARY KEY, repository TEXT NOT NULL, landing TEXT NOT NULL, path TEXT NOT NULL, newPath TEXT,
    before TEXT, after TEXT, splices TEXT NOT NULL, at TEXT NOT NULL
  );
  CREATE INDEX transitions_by_file ON transitions (repository, path);
  `,
  `
  ALTER TABLE sheets RENAME TO file_findings;
  ALTER TABLE marks RENAME COLUMN marks TO suppressions;
  ALTER TABLE marks RENAME TO suppressions;
  ALTER TABLE visits RENAME COLUMN visit TO run;
  ALTER TABLE visits RENAME TO repository_runs;
  CREATE INDEX landings_by_root ON landings (root);

  ALTER TABLE events RENAME COLUMN movements TO stateChanges;
  ALTER TABLE events ADD isDelivered INTEGER NOT NULL DEFAULT 0;
  UPDATE events SET isDelivered = 1 WHERE id <= (SELECT value + 0 FROM memos
    WHERE kind = 'noticed' AND key = iif(plan IS NULL, 'campaign ' || campaign, 'plan ' || plan));

  ALTER TABLE campaigns ADD isPaused INTEGER NOT NULL DEFAULT 0;
  ALTER TABLE campaigns ADD stopping TEXT;
  ALTER TABLE campaigns ADD isVerifying INTEGER NOT NULL DEFAULT 0;
  ALTER TABLE campaigns ADD isPruned INTEGER NOT NULL DEFAULT 0;
  UPDATE campaigns SET
    isPaused = id IN (SELECT key FROM memos WHERE kind = 'paused' AND value = 'true'),
    isVerifying = id IN (SELECT key FROM memos WHERE kind = 'verification-due'),
    isPruned = id IN (SELECT key FROM memos WHERE kind = 'pruned');

  ALTER TABLE plans ADD ready INTEGER;
  UPDATE plans SET ready = (SELECT data ->> 'ready' FROM events WHERE key = 'offered ' || digest);
  ALTER TABLE heads DROP offers;
  ALTER TABLE heads ADD problem TEXT;
  ALTER TABLE heads ADD label TEXT NOT NULL DEFAULT '';
  UPDATE heads SET label = value ->> '$' FROM memos WHERE kind = 'label' AND key = name;

  UPDATE reviews SET review = json_patch(review, json_object(
    'state', CASE WHEN review -> 'merge' NOT NULL THEN 'merged' WHEN review -> 'shown' NOT NULL THEN 'open' ELSE 'unopened' END,
    'published', review -> 'shown', 'shown', NULL, 'attempt', NULL, 'retryAt', NULL, 'reminders', NULL));

  ${Object.entries(MEMO_TABLES).map(tableFrom).join('')}
  UPDATE queues SET value = json_remove(value, '$.finished') WHERE value ->> 'finished' < 0;
  UPDATE review_targets SET value = json_patch(value, json_object('isProtected', value -> 'isolated', 'isolated', NULL));
  DELETE FROM engine WHERE key != 'task-queue';
  DELETE FROM memos WHERE kind NOT IN ('baselines', 'engine') OR key = 'task-queue';
  ALTER TABLE memos RENAME TO cache;
  `,
];

export function migrate(database: Database, migrations = MIGRATIONS, exclude?: () => Disposable | undefined): void {
  const format = (): number => database.one<{ user_version: number }>('PRAGMA user_version')?.user_version ?? 0;
  if (format() === migrations.length) return;
  using _exclusion = format() < migrations.length ? exclude?.() : undefined;
  database.transaction(() => {
    const found = format();
    if (found > migrations.length)
      throw new SetupError(`The ledger has format ${found}, which a newer Remedy wrote. Upgrade Remedy to open it.`);
    for (const migration of migrations.slice(found)) database.exec(migration);
    database.exec(`PRAGMA user_version = ${migrations.length}`);
  });
}
