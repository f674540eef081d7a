// A passing fault ends nothing, and one plan's failure never ends another.
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { json } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { sha256 } from '../../src/core/hash.ts';
import { approve, cancel, run, status, wait } from '../../src/index.ts';
import { arm, INJECTING } from '../faults/arming.ts';
import { ownHome, Repo, temporaryFolder, until } from '../support/repo.ts';
import { eslintReport } from '../support/reports.ts';
import { SCAN, WORD_SCANNER } from '../support/word-scanner.ts';

const FILES = { 'a.txt': 'old a\n', 'b.txt': 'old b\n' };
const reportOn = (repo, ...files) =>
  repo.report(
    eslintReport(
      repo,
      files.map((file) => [file, 'old', 'new', { rule: file }]),
    ),
  );

async function twoPlans(options) {
  const repo = new Repo(FILES, options);
  const { plans } = await run(repo.project, { reports: [reportOn(repo, 'a.txt', 'b.txt')], split: ['rule'] });
  return { repo, plans };
}

function ledgerFileOf(repo) {
  const database = new DatabaseSync(path.join(repo.home, 'ledger.db'), { timeout: 10_000 });
  onTestFinished(() => database.close());
  return database;
}

test('the temporary folder of the shell that started the engine may go', async () => {
  const TMPDIR = temporaryFolder();
  const { repo, plans } = await twoPlans({ home: ownHome(), env: { TMPDIR } });
  fs.rmSync(TMPDIR, { recursive: true });
  expect((await approve(repo.project, plans[0])).result).toBe('landed');
});

test('a plan waits for its checkout to come back, and nothing goes stale meanwhile', async () => {
  const { repo, plans } = await twoPlans();
  const { project } = repo;
  fs.renameSync(repo.root, `${repo.root}-away`);
  const held = await wait(project);
  expect(held).toMatchObject({
    outcomes: { ready: 2 },
    retrying: [{ cause: `The folder ${repo.root} is missing` }, {}],
  });

  fs.renameSync(`${repo.root}-away`, repo.root);
  expect(await wait(project)).toMatchObject({ state: 'waiting', plans, problems: [] });
  for (const plan of plans) expect((await approve(project, plan)).result).toBe('landed');
});

const HELD_GATE = 'touch ../gating; while test -e ../hold; do sleep 0.1; done';

/** Takes the checkout away in the middle of an approval's gate, and brings it back once the engine has noticed. */
async function unmountDuringGate(repo, token) {
  repo.write({ '../hold': '' });
  const approving = repo.remedy('approve', token);
  await until(() => fs.existsSync(repo.path('../gating')));
  fs.renameSync(repo.root, `${repo.root}-away`);
  fs.mkdirSync(repo.root);
  fs.rmSync(repo.path('../hold'));
  await until(() => status(repo.project).retrying?.[0]?.cause === `The folder ${repo.root} is empty`);
  fs.renameSync(`${repo.root}-away`, repo.root);
  await approving;
  return wait(repo.project);
}

test.each([
  ['passes, the fix lands', 'true', 'applied', 'A\n'],
  ['fails, the file is restored', '! grep -q A a.txt', 'vetoed', 'a\n'],
])('a checkout is unmounted during its gate: if that %s', async (_, check, outcome, text) => {
  const repo = new Repo({ 'a.txt': 'a\n' });
  const report = repo.report(eslintReport(repo, [['a.txt', 'a', 'A']]));
  const { plans } = (await repo.remedy('run', report, '--gate', `${HELD_GATE}; ${check}`, '--json')).json;
  expect((await unmountDuringGate(repo, plans[0])).outcomes).toEqual({ [outcome]: 1 });
  expect(repo.read('a.txt')).toBe(text);
});

test('an approval that is cancelled in its gate reports the campaign as cancelled', async () => {
  const repo = new Repo({ 'a.txt': 'a\n' });
  const report = repo.report(eslintReport(repo, [['a.txt', 'a', 'A']]));
  const { plans } = (await repo.remedy('run', report, '--gate', HELD_GATE, '--json')).json;
  repo.write({ '../hold': '' });
  const approving = repo.remedy('approve', plans[0], '--json');
  await until(() => fs.existsSync(repo.path('../gating')));
  await repo.remedy('cancel');
  expect((await approving).json).toMatchObject({ result: 'cancelled', state: 'cancelled' });
});

test('signing without a temporary folder names TMPDIR', async () => {
  const TMPDIR = temporaryFolder();
  const { repo, plans } = await twoPlans({ home: ownHome(), env: { TMPDIR } });
  fs.rmSync(TMPDIR, { recursive: true });
  expect((await repo.remedy('approve', plans[0])).stderr).toContain(`${TMPDIR} (TMPDIR) is missing`);
});

test("a review waits for git's lock, and `status` says so", async () => {
  const repo = new Repo({ 'a.txt': 'teh\n', 'scan.cjs': WORD_SCANNER });
  const [token] = (await repo.remedy('run', ...SCAN, '--json')).json.plans;
  const lock = `.git/refs/heads/remedy/${token.split('@')[0]}.lock`;
  repo.write({ [lock]: '' });
  expect((await repo.remedy('approve', token, '--branch')).status).toBe(1);
  expect((await repo.remedy('status')).stdout).toMatch(
    /waits, and Remedy keeps trying: git update-ref failed: .*\.lock/,
  );
  fs.rmSync(repo.path(lock));
  expect(await wait(repo.project)).toMatchObject({ reviews: [{ state: 'open' }], problems: [] });
});

test('an approval waits for a busy ledger, and `status` says so', async () => {
  const { repo, plans } = await twoPlans({ home: ownHome() });
  const other = ledgerFileOf(repo);
  other.exec('BEGIN IMMEDIATE');
  const approving = repo.remedy('approve', plans[0], '--json');
  await until(() => status(repo.project).problems.join().includes('The ledger is busy'));
  other.exec('COMMIT');
  expect((await approving).json.result).toBe('landed');
});

test('a plan that cannot go on is parked, its sibling lands, and `wait` resumes it', async () => {
  const { repo, plans } = await twoPlans({ home: ownHome() });
  await repo.remedy('stop');
  const damage = (bytes) =>
    ledgerFileOf(repo)
      .prepare('UPDATE blobs SET bytes = ? WHERE digest = ?')
      .run(Buffer.from(bytes), sha256(FILES['a.txt']));
  expect((await approve(repo.project, plans[1])).result).toBe('landed');
  damage('damaged');
  await repo.remedy('stop');

  const parked = await repo.remedy('approve', plans[0], '--json');
  expect([parked.status, parked.json.state, parked.json.parked]).toEqual([1, 'parked', [plans[0].split('@')[0]]]);
  expect(parked.json.problems).toEqual([expect.stringMatching(/is parked, .*: The ledger is damaged/)]);

  damage(FILES['a.txt']);
  expect(await wait(repo.project)).toMatchObject({ state: 'done', outcomes: { applied: 2 } });
});

test('planning that takes long holds up no approval, not even in the same checkout', async () => {
  const repo = new Repo({ ...FILES, 'c.slow': 'old c\n' }, { home: ownHome(), env: INJECTING });
  const [token] = (await run(repo.project, { reports: [reportOn(repo, 'a.txt')] })).plans;
  const { hasStruck } = arm(repo.home, { step: 'read', blockUntil: repo.path('../go') });
  const planning = run(repo.project, { reports: [reportOn(repo, 'c.slow')] });
  await until(hasStruck);
  expect((await approve(repo.project, token)).result).toBe('landed');
  repo.write({ '../go': '' });
  expect((await planning).outcomes).toEqual({ ready: 1 });
});

test("a campaign's last notice is posted again until the webhook takes it", async () => {
  const notices = [];
  const server = http.createServer(async (request, response) => {
    response.writeHead(notices.push(await json(request)) < 3 ? 503 : 200).end();
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => server.close());
  const { repo } = await twoPlans({ env: { REMEDY_WEBHOOK_URL: `http://127.0.0.1:${server.address().port}/` } });
  const { campaign } = await cancel(repo.project);
  await until(() => !repo.project.ledger.events.undeliveredNotices(campaign).length);
  expect(notices.map(({ type }) => type)).toEqual(['cancelled', 'cancelled', 'cancelled']);
});

test('the cache may be emptied at any time', async () => {
  const repo = new Repo({ 'a.txt': 'teh\n\n\n\ncolour\n', 'scan.cjs': WORD_SCANNER }, { home: ownHome() });
  await repo.remedy('run', ...SCAN, '--split', 'rule');
  const database = ledgerFileOf(repo);
  using _emptying = setInterval(() => database.exec('DELETE FROM cache'), 20);
  for (const _rule of ['colour', 'teh']) await repo.remedy('approve', status(repo.project).plans[0]);
  expect([repo.read('a.txt'), status(repo.project).state]).toEqual(['the\n\n\n\ncolor\n', 'done']);
});
