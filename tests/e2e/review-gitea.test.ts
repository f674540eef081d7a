import fs from 'node:fs';
import http from 'node:http';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { runningEngine, stopEngine } from '../../src/engine/launcher.ts';
import { startGitea } from '../support/gitea.ts';
import { ownHome } from '../support/repo.ts';
import { SCAN, WORD_SCANNER } from '../support/word-scanner.ts';

const gitea = await startGitea();
afterAll(gitea.stop);

const CODEOWNERS = ['a', 'b', 'c', 'd', 'e'].map((team) => `/${team}/ @org/${team}`).join('\n');
const FILLER = 'one\ntwo\nthree\nfour\nfive\n';
const files = (more) => ({ 'scan.cjs': WORD_SCANNER, '.github/CODEOWNERS': CODEOWNERS, ...more });
const byTeam = (pulls) => Object.fromEntries(pulls.map((pull) => [/@org\/(\w)/.exec(pull.title)[1], pull]));
const idIn = (pull, rule) => new RegExp(`\`(finding:\\w+)\` \\S+ \`${rule}\``).exec(pull.body)[1];
const outcomes = async (repo) =>
  (await repo.remedy('list', '--json')).json.map(({ path, rule, outcome }) => `${path} ${rule} ${outcome}`).sort();

/** Another address of the forge. `relay` passes a request on, and its answer back unless it is given something else to do. */
async function proxyToGitea(handle) {
  const proxy = http.createServer((request, response) => {
    const { url, method, headers } = request;
    const passBack = (answer) => answer.pipe(response.writeHead(answer.statusCode, answer.headers));
    handle(request, response, (onAnswer = passBack) =>
      request.pipe(http.request(gitea.site + url, { method, headers }, onAnswer)),
    );
  });
  await new Promise((resolve) => proxy.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => proxy.close());
  return `http://127.0.0.1:${proxy.address().port}`;
}

function useSite(repo, site) {
  repo.git('remote', 'set-url', 'origin', repo.git('remote', 'get-url', 'origin').trim().replace(gitea.site, site));
}

/** Behind this address the engine dies just before its pull request is opened, and then just after. */
async function crashingProxy(home) {
  let attempts = 0;
  const crash = async () => process.kill((await runningEngine(home)).pid, 'SIGKILL');
  const site = await proxyToGitea(({ url, method }, _response, relay) => {
    const attempt = method === 'POST' && url.endsWith('/pulls') && ++attempts;
    return attempt === 1 ? crash() : relay(attempt === 2 ? crash : undefined);
  });
  return { site, attempts: () => attempts };
}

/** A repository with one pull request open for these files. */
async function opened(texts, options, ...flags) {
  const { repo, forge } = await gitea.repository(files(texts), options);
  const started = await repo.remedy(
    'run',
    ...SCAN,
    '--review',
    '--split',
    'owner',
    '--bot',
    'robot',
    ...flags,
    '--json',
  );
  expect(started.status, started.stderr).toBe(3);
  const [pull] = await forge.pulls();
  return { repo, forge, pull, started, wait: async () => (await repo.remedy('wait', '--json')).json };
}

test('a scan becomes a tested pull request without its culprit, and the checkout stays as it is', async () => {
  const { repo, forge } = await gitea.repository(files({ 'a/1.txt': `colour\n${FILLER}teh\n${FILLER}boom\n` }));
  repo.write({ 'a/1.txt': 'uncommitted work\n', '.git/hooks/pre-push': '#!/bin/sh\nexit 1\n' });
  fs.chmodSync(repo.path('.git/hooks/pre-push'), 0o755);
  const checkout = () => [repo.snapshot(), repo.git('status', '--porcelain=v2', '--branch')];
  const before = checkout();
  const gate = '! grep -rq BOOM a && test -z "$GITEA_TOKEN" && test -f .installed';
  const started = await repo.remedy(
    'run',
    ...SCAN,
    '--review',
    '--gate',
    gate,
    '--setup',
    'touch .installed',
    '--json',
  );
  expect([started.status, started.json.outcomes]).toEqual([3, { ready: 2, vetoed: 1 }]);

  const [pull] = await forge.pulls();
  expect(forge.read(pull.head.ref, 'a/1.txt')).toBe(`color\n${FILLER}the\n${FILLER}boom\n`);
  expect(repo.git('log', '--format=%s', `main..${pull.head.sha}`)).toBe('Fix `teh`\nFix `colour`\n');
  expect(pull.body).toContain('`Unexpected colour <img src=x> @everyone`');
  expect(pull.body).toMatch(/Gate `! grep.*: passed[\s\S]*Left out\n\n.*`boom`: vetoed/);
  await repo.remedy('cancel');
  expect(checkout()).toEqual(before);
  expect(repo.git('worktree', 'list').trim().split('\n')).toHaveLength(1);
});

test('a squash that a person approved is verified after a restart, and the token is stored nowhere', async () => {
  const home = ownHome();
  const { forge, pull, wait } = await opened({ 'a/1.txt': 'teh\n' }, { home });
  process.kill((await runningEngine(home)).pid, 'SIGKILL');
  await forge.approve('alice', pull.number);
  await forge.merge('robot', pull.number, 'squash');
  expect(await wait()).toMatchObject({ state: 'done', outcomes: { applied: 1 }, reviews: [{ state: 'merged' }] });
  await stopEngine(home);
  for (const file of fs.readdirSync(home).filter((name) => /\.(db|log|json)/.test(name)))
    expect(fs.readFileSync(`${home}/${file}`).includes(gitea.tokens.remedy), file).toBe(false);
});

test('closing a pull request defers its fixes, and leaves the others open', async () => {
  const { forge, wait } = await opened({ 'a/1.txt': 'teh a\n', 'b/1.txt': 'teh b\n' });
  await forge.close(byTeam(await forge.pulls()).a.number);
  const { outcomes, reviews } = await wait();
  expect([outcomes, reviews.map(({ state }) => state)]).toEqual([{ ready: 1, deferred: 1 }, ['closed', 'open']]);
});

test("a writer's comment rejects a fix, and a stranger's does not", async () => {
  const { repo, forge, pull, wait } = await opened({ 'c/1.txt': `colour c\n${FILLER}teh c\n` });
  await forge.comment('stranger', pull.number, `/remedy reject ${idIn(pull, 'teh')} wrong-fix`);
  await forge.comment('alice', pull.number, `Not this one.\r\n/remedy reject ${idIn(pull, 'colour')} out-of-scope`);
  await wait();
  expect(await outcomes(repo)).toEqual(['c/1.txt colour rejected', 'c/1.txt teh ready']);
  expect(forge.read(pull.head.ref, 'c/1.txt')).toBe(`colour c\n${FILLER}the c\n`);
});

test('a branch is made again only when it conflicts', async () => {
  const { forge, wait } = await opened({ 'd/1.txt': 'teh d\nnext\n', 'e/1.txt': 'teh e\n' });
  const { d, e } = byTeam(await forge.pulls());
  forge.push('main', { 'd/1.txt': 'teh d\nchanged\n' });
  await wait();
  expect(forge.read(d.head.ref, 'd/1.txt')).toBe('the d\nchanged\n');
  expect((await forge.pull(e.number)).head.sha).toBe(e.head.sha);
});

test.each([
  ['a bot approved', async (forge, number) => forge.merge('robot', await forge.approveHead('robot', number), 'rebase')],
  ['was forced', (forge, number) => forge.merge('owner', number, 'merge', true)],
])('a merge that %s is accepted only by a signature', async (_case, merge) => {
  const { repo, forge, pull, wait } = await opened({ 'a/1.txt': 'teh\n' });
  await merge(forge, pull.number);
  const { outcomes, reviews } = await wait();
  expect([outcomes, reviews[0].state]).toEqual([{ ready: 1 }, 'unaccepted']);
  expect((await repo.remedy('approve', reviews[0].plan, '--json')).json).toMatchObject({
    result: 'landed',
    outcomes: { applied: 1 },
  });
});

test("a person's commit is never overwritten, and a fix that they take out is not counted as merged", async () => {
  const { repo, forge, pull, wait } = await opened({ 'e/1.txt': 'teh e\n' });
  const byHand = forge.push(pull.head.ref, { 'e/2.md': 'mine\n' });
  await forge.comment('alice', pull.number, '/remedy rebase');
  await wait();
  expect(forge.read(pull.head.ref, 'e/2.md')).toBe('mine\n');
  expect(repo.git('rev-parse', 'FETCH_HEAD').trim()).toBe(byHand);
  expect((await forge.comments(pull.number)).join()).toContain("someone else's commit");

  forge.push(pull.head.ref, { 'e/1.txt': 'teh e\n' });
  await forge.merge('alice', await forge.approveHead('alice', pull.number));
  expect(await wait()).toMatchObject({ state: 'done', outcomes: { deferred: 1 } });
});

test('a review waits out a forge that is down, and says so', async () => {
  const { repo, forge } = await gitea.repository(files({ 'a/1.txt': 'teh\n' }));
  let isDown = false;
  const site = await proxyToGitea((_request, response, relay) => (isDown ? response.writeHead(503).end() : relay()));
  useSite(repo, site);
  await repo.remedy('run', ...SCAN, '--review');
  isDown = true;
  const held = await repo.remedy('wait', '--json');
  expect([held.status, held.json.problems]).toEqual([1, [expect.stringMatching(/keeps trying: GET .* answered 503/)]]);

  isDown = false;
  await forge.merge('alice', await forge.approveHead('alice', (await forge.pulls())[0].number));
  await repo.remedy('wait');
  expect((await repo.remedy('wait', '--json')).json).toMatchObject({
    state: 'done',
    outcomes: { applied: 1 },
    problems: [],
  });
});

test('an unprotected default branch is refused, until a maintainer signs; a crash opens no duplicate', async () => {
  const home = ownHome();
  const { repo, forge } = await gitea.repository(files({ 'a/1.txt': 'teh\n' }), { protect: false, home });
  const proxy = await crashingProxy(home);
  const refused = await repo.remedy('run', ...SCAN, '--review');
  expect([refused.status, refused.stderr]).toEqual([
    2,
    expect.stringContaining('does not require an approving review'),
  ]);
  expect(repo.git('ls-remote', '--heads', 'origin').trim().split('\n')).toHaveLength(1);

  useSite(repo, proxy.site);
  const [token] = (await repo.remedy('run', ...SCAN, '--json')).json.plans;
  const signed = await repo.remedy('approve', token, '--branch', '--json');
  expect([signed.status, signed.json.result, repo.read('a/1.txt')]).toEqual([0, 'presented', 'teh\n']);
  const pulls = await forge.pulls();
  expect([pulls.length, proxy.attempts()]).toEqual([1, 2]);
  await forge.merge('owner', pulls[0].number);
  expect((await repo.remedy('wait', '--json')).json).toMatchObject({ state: 'done', outcomes: { applied: 1 } });
});

test('a runner that keeps nothing opens no duplicate, reopened or rejected fix', async () => {
  const home = ownHome();
  const texts = { 'a/1.txt': 'teh colour\n', 'b/1.txt': 'teh b\n', 'c/1.txt': 'teh colour\n', 'd/1.txt': 'teh d\n' };
  const { repo, forge } = await gitea.repository(files(texts), { home });
  const once = async (...more) => {
    await stopEngine(home);
    fs.rmSync(home, { recursive: true });
    const { status, stderr } = await repo.remedy('run', ...SCAN, '--review', '--once', '--split', 'owner', ...more);
    expect(status, stderr).toBe(0);
    return forge.pulls();
  };
  const { a, b } = byTeam(await once('--max-open', '2'));
  await repo.remedy('reject', '--path', 'c', '--rule', 'colour', '--reason', 'out-of-scope');
  const decisions = repo.report((await repo.remedy('decisions', 'export')).stdout);
  const signers = repo.report(`* ${fs.readFileSync(`${home}/identity/key.pub`, 'utf8')}`);
  const remembered = ['--decisions', decisions, '--signers', signers];

  await forge.comment('alice', a.number, `/remedy reject ${idIn(a, 'colour')} wrong-fix`);
  await forge.close(b.number);
  const second = await once(...remembered);
  const { c, d } = byTeam(second);
  expect(second.map(({ state }) => state).sort()).toEqual(['closed', 'open', 'open', 'open']);
  expect(forge.read(a.head.ref, 'a/1.txt')).toBe('the colour\n');

  // The merges rewrite the rejected findings' lines, and so their ids.
  await forge.merge('alice', await forge.approveHead('alice', a.number));
  await forge.merge('alice', await forge.approveHead('alice', c.number), 'squash');
  await forge.commentOnLine('alice', d.number, 'd/1.txt', '/remedy reject d/1.txt wrong-fix');
  await forge.reopen(b.number);
  expect((await once(...remembered, '--expire-after', '1s')).map(({ state }) => state)).toEqual(
    Array(4).fill('closed'),
  );
  expect(await forge.comments(a.number)).toHaveLength(2);
  expect((await forge.comments(d.number))[0]).toContain('1 finding in `d/1.txt`');

  // What someone reopens after its expiry stays open.
  await forge.reopen(b.number);
  const last = await once(...remembered, '--expire-after', '1s');
  expect([last.length, byTeam(last).b.state, byTeam(last).b.head.sha]).toEqual([4, 'open', b.head.sha]);
});
