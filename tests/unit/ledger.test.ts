import path from 'node:path';
import { expect, test } from 'vitest';
import { Database } from '../../src/platform/ledger/database.ts';
import { openLedger } from '../../src/platform/ledger/ledger.ts';
import { MIGRATIONS, migrate } from '../../src/platform/ledger/schema.ts';
import { temporaryFolder } from '../support/repo.ts';

test('a ledger is migrated wholly or not at all, and one from a newer version is refused', () => {
  const database = new Database(path.join(temporaryFolder(), 'ledger.db'));
  const formats = [
    "CREATE TABLE kept (old); INSERT INTO kept VALUES ('data')",
    'ALTER TABLE kept RENAME COLUMN old TO new',
  ];
  migrate(database, formats.slice(0, 1));
  expect(() => migrate(database, [...formats, 'not sql'])).toThrow();
  expect(database.all('SELECT * FROM kept')).toEqual([{ old: 'data' }]);
  migrate(database, formats);
  expect(database.all('SELECT * FROM kept')).toEqual([{ new: 'data' }]);
  expect(() => migrate(database, formats.slice(0, 1))).toThrow('a newer Remedy');
});

test("each of format 1's memos becomes a column or a row of its own table", () => {
  const home = temporaryFolder();
  const database = new Database(path.join(home, 'ledger.db'));
  migrate(database, MIGRATIONS.slice(0, 1));
  const insert = (table, ...values) =>
    database.run(`INSERT INTO ${table} VALUES (${values.map(() => '?')})`, ...values);
  for (const id of ['c1', 'c2']) insert('campaigns', id, '/repo', 'git:1', '2027', '{}', null, null, null);
  insert('heads', 'c1-a', 'c1', 'digest', 'waiting', null, null, 3);
  insert('plans', 'digest', 'c1-a', '{}');
  insert('events', 1, 'c1', 'c1-a', '2027', 'offered', '', 'offered digest', '{"ready":7}', null);
  for (const id of [2, 3]) insert('events', id, 'c1', 'c1-a', '2027', 'review-reminded', '', null, null, null);
  const build = { planDigest: 'digest', selection: 'ready', base: 'b' };
  insert('reviews', 'c1-a', 'c1', JSON.stringify({ plan: 'c1-a', shown: build, retryAt: 1, merge: { commit: 'm' } }));
  const memos = [
    ['paused', 'c1', true],
    ['paused', 'c2', false],
    ['pruned', 'c2', true],
    ['verification-due', 'c2', 'c2'],
    ['label', 'c1-a', '@team'],
    ['noticed', 'plan c1-a', 2],
    ['venue', 'c1', { defaultBranch: 'main', isolated: false }],
    ['queue', 'c1', { waiting: 2, finished: -1 }],
    ['sdd-work', 'c1-a', 4],
    ['sdd-execution', 'c1-a', { failure: 'no' }],
    ['undone-findings', 'c2', [5]],
    ['engine', 'task-queue', 'remedy-1'],
    ['turn', 'c1', { plan: 'c1-a' }],
  ];
  for (const [kind, key, value] of memos) insert('memos', kind, key, JSON.stringify(value));

  const ledger = openLedger(home);
  expect(ledger.campaigns.all()).toMatchObject([
    { isPaused: true, isPruned: false, isVerifying: false },
    { isPaused: false, isPruned: true, isVerifying: true },
  ]);
  expect([ledger.plans.head('c1-a').label, ledger.plans.readyCount('digest')]).toEqual(['@team', 7]);
  expect(ledger.events.undeliveredNotices('c1').map(({ id }) => id)).toEqual([3]);
  expect(ledger.reviews.get('c1-a')).toEqual({
    plan: 'c1-a',
    state: 'merged',
    published: build,
    merge: { commit: 'm' },
  });
  expect(ledger.reviewTargets.get('c1')).toEqual({ defaultBranch: 'main', isProtected: false });
  expect(ledger.queues.get('c1')).toEqual({ waiting: 2 });
  expect([ledger.taskFindings.get('c1-a'), ledger.executions.get('c1-a'), ledger.undoneFindings.get('c2')]).toEqual([
    4,
    { failure: 'no' },
    [5],
  ]);
  expect([ledger.engine.get('task-queue'), database.all('SELECT * FROM cache')]).toEqual(['remedy-1', []]);
});
