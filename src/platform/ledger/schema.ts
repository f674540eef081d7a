import { SetupError } from '../../core/errors.ts';
import type { Database } from './database.ts';

/** Entry `n` takes a ledger from format `n` to `n + 1`. A released entry never changes. */
const MIGRATIONS: readonly string[] = [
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
];

export function migrate(database: Database, migrations = MIGRATIONS): void {
  const format = (): number => database.one<{ user_version: number }>('PRAGMA user_version')?.user_version ?? 0;
  if (format() === migrations.length) return;
  database.transaction(() => {
    const found = format();
    if (found > migrations.length) {
      throw new SetupError(`The ledger has format ${found}, which a newer Remedy wrote. Upgrade Remedy to open it.`);
    }
    for (const migration of migrations.slice(found)) database.exec(migration);
    database.exec(`PRAGMA user_version = ${migrations.length}`);
  });
}
