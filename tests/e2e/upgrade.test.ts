// What the real 0.1.0 leaves behind, with its engine still running, must open whole.
import fs from 'node:fs';
import path from 'node:path';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { sha256 } from '../../src/core/hash.ts';
import { runningEngine } from '../../src/engine/launcher.ts';
import { findServerBinary } from '../../src/engine/server-binary.ts';
import { signDecision } from '../../src/platform/identity/keys.ts';
import { releasedCommand } from '../support/released.ts';
import { isAlive, ownHome, Repo, until } from '../support/repo.ts';
import { eslintReport } from '../support/reports.ts';
import { signalTo, startCluster } from '../support/temporal.ts';
import { SCAN, WORD_SCANNER } from '../support/word-scanner.ts';

let program: string;
beforeAll(() => {
  program = releasedCommand('45f55d1');
}, 600_000);

const WORDS = ['one', 'two', 'three'];
const FILES = { 'a.txt': 'one\ntwo\nthree\n', 'scan.cjs': WORD_SCANNER };
const fixesFor = (repo) =>
  repo.report(
    eslintReport(
      repo,
      WORDS.map((word) => ['a.txt', word, word.toUpperCase(), { rule: word }]),
    ),
  );

function upgrading(files = FILES, env = {}) {
  const repo = new Repo(files, {
    home: ownHome(),
    env: { REMEDY_TEMPORAL_BIN: findServerBinary(process.env), ...env },
  });
  const json = async (started) => (await started.done).json;
  return {
    repo,
    startOld: (...args) => repo.start(args, { program }),
    old: (...args) => json(repo.start([...args, '--json'], { program })),
    now: (...args) => json(repo.start([...args, '--json'])),
  };
}

test('its running engine is replaced before the ledger is migrated, and its waiting plan lands under the same token', async () => {
  const { repo, old, now } = upgrading();
  await old('run', fixesFor(repo));
  const { rejected, ...before } = await old('reject', '--rule', 'two', '--reason', 'wrong-fix');
  const engine = await runningEngine(repo.home);

  expect([rejected, await now('status')]).toMatchObject([1, before]);
  await until(() => !isAlive(engine.pid) && !isAlive(engine.serverPid));
  expect(await now('approve', before.plans[0])).toMatchObject({ result: 'landed', state: 'done' });
  expect(repo.read('a.txt')).toBe('ONE\ntwo\nTHREE\n');
  repo.git('checkout', '.');
  expect((await now('run', fixesFor(repo))).outcomes).toEqual({ ready: 2, rejected: 1 });
});

test('a journal that is open in its gate is rolled back', async () => {
  const { repo, old, now, startOld } = upgrading();
  const { plans } = await old('run', fixesFor(repo), '--gate', 'test -e ../go || { echo $$ > ../gate; sleep 600; }');
  const { child } = startOld('approve', plans[0]);
  await until(() => fs.existsSync(repo.path('../gate')));
  child.kill('SIGKILL');

  expect(await now('wait')).toMatchObject({
    state: 'waiting',
    plans,
    problems: [expect.stringContaining('interrupted')],
  });
  expect([repo.read('a.txt'), isAlive(Number(repo.read('../gate')))]).toEqual([FILES['a.txt'], false]);
  repo.write({ '../go': '' });
  expect((await now('approve', plans[0])).result).toBe('landed');
});

test('an approval that its workflow had not acted on is not lost', async () => {
  const { address, client } = await startCluster();
  const { repo, old, now } = upgrading(FILES, { TEMPORAL_ADDRESS: address });
  const { plans } = await old('run', fixesFor(repo));
  const { header } = await old('export', plans[0]);
  await old('stop');
  const { name, repository } = JSON.parse(header);
  const approval = { type: 'approval', repository, plan: name, planDigest: sha256(header), selection: 'ready' };
  await signalTo(client, plans[0], signDecision(repo, approval));
  expect(await now('wait')).toMatchObject({ state: 'done', outcomes: { applied: 3 } });
});

test('a paused, split campaign of reviews on a schedule goes on', async () => {
  const { repo, old, now } = upgrading({ 'a.txt': 'teh\n\n\n\ncolour\n', 'scan.cjs': WORD_SCANNER });
  await old('run', ...SCAN, '--review', '--split', 'rule', '--every', '1d');
  await old('pause');
  const before = await old('status');
  expect(before).toMatchObject({ paused: true, queued: 1, reviews: [{ state: 'open', share: 'colour' }] });
  expect(await now('status')).toMatchObject(before);

  await now('resume');
  for (const share of ['colour', 'teh']) {
    const review = (await now('wait')).reviews.at(-1);
    repo.git('merge', '-q', review.branch);
    expect([review.share, (await now('approve', review.plan)).result]).toEqual([share, 'landed']);
  }
  expect(repo.read('a.txt')).toBe('the\n\n\n\ncolor\n');
  expect((await now('cancel', before.series)).state).toBe('cancelled');
});

test('its audit record verifies, its exported decisions are honoured, and its landing can be undone', async () => {
  const { repo, old, now, startOld } = upgrading();
  await old('run', fixesFor(repo));
  await old('approve', (await old('reject', '--rule', 'two', '--reason', 'wrong-fix')).plans[0]);
  const verification = (await old('wait')).verification;
  const record = path.join(repo.outside, 'audit.json');
  await startOld('history', '--export', record).done;
  const decisions = repo.report((await startOld('decisions', 'export').done).stdout);
  const signers = repo.report((await old('key')).allowedSigner);

  expect(await now('history', '--verify', record)).toMatchObject({ valid: true, faults: [] });
  expect((await now('status')).verification).toEqual(verification);
  expect((await now('undo')).result).toBe('landed');
  expect(repo.read('a.txt')).toBe(FILES['a.txt']);

  const env = { REMEDY_HOME: ownHome() };
  const imported = await repo.start(['decisions', 'import', decisions, '--signers', signers, '--json'], { env }).done;
  expect(imported.json).toMatchObject({ imported: 2, problems: [] });
  expect((await repo.start(['run', fixesFor(repo), '--json'], { env }).done).json.outcomes).toEqual({
    ready: 2,
    rejected: 1,
  });
});

test('its `remedy serve` is left running, with its ledger as it is', async () => {
  const { repo, old, startOld } = upgrading();
  const { child } = startOld('serve');
  onTestFinished(() => child.kill());
  await until(() => runningEngine(repo.home));
  const { plans } = await old('run', fixesFor(repo));
  expect(await repo.remedy('status')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining(`Process ${child.pid} serves`),
  });
  expect((await old('approve', plans[0])).result).toBe('landed');
});
