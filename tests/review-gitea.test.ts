import fs from 'node:fs';
import http from 'node:http';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { runningEngine, stopEngine } from '../src/engine/launcher.ts';
import { startGitea } from './support/gitea.ts';
import { ownHome } from './support/repo.ts';
import { SCAN, WORD_SCANNER } from './support/word-scanner.ts';

const gitea = await startGitea();
afterAll(gitea.stop);

const CODEOWNERS = ['a', 'b', 'c', 'd', 'e'].map((team) => `/${team}/ @org/${team}`).join('\n');
const FILLER = 'one\ntwo\nthree\nfour\nfive\n';
const files = (more) => ({ 'scan.cjs': WORD_SCANNER, '.github/CODEOWNERS': CODEOWNERS, ...more });
const byTeam = (pulls) => Object.fromEntries(pulls.map((pull) => [/@org\/(\w)/.exec(pull.title)[1], pull]));
const idIn = (pull, rule) => new RegExp(`\`(finding:\\w+)\` \\S+ \`${rule}\``).exec(pull.body)[1];
const outcomes = async (repo) =>
  (await repo.remedy('list', '--json')).json.map(({ path, rule, outcome }) => `${path} ${rule} ${outcome}`).sort();

/** The forge's address, behind which the engine dies just before its pull request is opened, and then just after. */
async function crashingProxy(home) {
  let attempts = 0;
  const crash = async () => process.kill((await runningEngine(home)).pid, 'SIGKILL');
  const proxy = http.createServer((request, response) => {
    const { url, method, headers } = request;
    const attempt = method === 'POST' && url.endsWith('/pulls') && ++attempts;
    if (attempt === 1) return crash();
    const relay = (answer) =>
      attempt === 2 ? crash() : answer.pipe(response.writeHead(answer.statusCode, answer.headers));
    return request.pipe(http.request(gitea.site + url, { method, headers }, relay));
  });
  await new Promise((resolve) => proxy.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => proxy.close());
  return { site: `http://127.0.0.1:${proxy.address().port}`, attempts: () => attempts };
}

test('a scan becomes pull requests that are merged, closed, rejected and rebased, through a restart', async () => {
  const home = ownHome();
  const { repo, forge } = await gitea.repository(
    files({
      'a/1.txt': `colour\n${FILLER}teh\n${FILLER}boom\n`,
      'b/1.txt': 'teh b\n',
      'c/1.txt': `colour c\n${FILLER}teh c\n`,
      'd/1.txt': 'teh d\nnext\n',
      'e/1.txt': 'teh e\n',
    }),
    { home },
  );
  repo.write({ 'a/1.txt': 'uncommitted work\n', '.git/hooks/pre-push': '#!/bin/sh\nexit 1\n' });
  fs.chmodSync(repo.path('.git/hooks/pre-push'), 0o755);
  const before = [repo.snapshot(), repo.git('status', '--porcelain=v2', '--branch')];
  const gate = '! grep -rq BOOM a && test -z "$GITEA_TOKEN" && test -f .installed';
  const flags = ['--review', '--split', 'owner', '--gate', gate, '--setup', 'touch .installed', '--bot', 'robot'];
  const started = await repo.remedy('run', ...SCAN, ...flags, '--json');
  expect(started.status, started.stderr).toBe(3);
  expect(started.json.outcomes).toEqual({ ready: 7, vetoed: 1 });
  const { a, b, c, d, e } = byTeam(await forge.pulls());
  expect(forge.read(a.head.ref, 'a/1.txt')).toBe(`color\n${FILLER}the\n${FILLER}boom\n`);
  expect(repo.git('log', '--format=%s', `main..${a.head.sha}`)).toBe('Fix `teh`\nFix `colour`\n');
  expect(a.body).toContain('`Unexpected colour <img src=x> @everyone`');
  expect(a.body).toMatch(/Gate `! grep.*: passed[\s\S]*Left out\n\n.*`boom`: vetoed/);

  process.kill((await runningEngine(home)).pid, 'SIGKILL');
  await forge.approve('alice', a.number);
  await forge.merge('robot', a.number, 'squash');
  await forge.close(b.number);
  await forge.comment('stranger', c.number, `/remedy reject ${idIn(c, 'teh')} wrong-fix`);
  await forge.comment('alice', c.number, `Not this one.\r\n/remedy reject ${idIn(c, 'colour')} out-of-scope`);
  forge.push('main', { 'd/1.txt': 'teh d\nchanged\n' });
  const waited = await repo.remedy('wait', '--json');
  expect(waited.status, waited.stderr).toBe(3);
  expect(await outcomes(repo)).toEqual([
    'a/1.txt boom vetoed',
    'a/1.txt colour applied',
    'a/1.txt teh applied',
    'b/1.txt teh deferred',
    'c/1.txt colour rejected',
    'c/1.txt teh ready',
    'd/1.txt teh ready',
    'e/1.txt teh ready',
  ]);
  expect(forge.read(c.head.ref, 'c/1.txt')).toBe(`colour c\n${FILLER}the c\n`);
  expect(forge.read(d.head.ref, 'd/1.txt')).toBe('the d\nchanged\n');
  expect((await forge.pull(e.number)).head.sha).toBe(e.head.sha);

  // A bot's approval and a forced merge accept nothing. A signature does.
  await forge.approveHead('robot', d.number);
  await forge.merge('robot', d.number, 'rebase');
  await forge.merge('owner', c.number, 'merge', true);
  const byHand = forge.push(e.head.ref, { 'e/2.md': 'mine\n' });
  await forge.comment('alice', e.number, '/remedy rebase');
  const { reviews } = (await repo.remedy('wait', '--json')).json;
  expect(reviews.map(({ state }) => state)).toEqual(['merged', 'closed', 'unaccepted', 'unaccepted', 'open']);
  expect(await outcomes(repo)).toEqual(expect.arrayContaining(['c/1.txt teh ready', 'd/1.txt teh ready']));
  expect(forge.read(e.head.ref, 'e/2.md')).toBe('mine\n');
  expect(repo.git('rev-parse', 'FETCH_HEAD').trim()).toBe(byHand);
  expect((await forge.comments(e.number)).join()).toContain("someone else's commit");
  for (const { plan } of reviews.slice(2, 4)) expect((await repo.remedy('approve', plan)).status).toBe(0);

  // The reviewer takes the fix out, and merges the rest.
  forge.push(e.head.ref, { 'e/1.txt': 'teh e\n' });
  await forge.merge('alice', await forge.approveHead('alice', e.number));
  const ended = await repo.remedy('wait', '--json');
  expect([ended.status, ended.json.outcomes]).toEqual([0, { applied: 4, vetoed: 1, deferred: 2, rejected: 1 }]);
  expect(await forge.pulls()).toHaveLength(5);
  expect([repo.snapshot(), repo.git('status', '--porcelain=v2', '--branch')]).toEqual(before);
  expect(repo.git('worktree', 'list').trim().split('\n')).toHaveLength(1);

  await stopEngine(home);
  for (const file of fs.readdirSync(home).filter((name) => /\.(db|log)/.test(name)))
    expect(fs.readFileSync(`${home}/${file}`).includes(gitea.tokens.remedy), file).toBe(false);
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

  repo.git(
    'remote',
    'set-url',
    'origin',
    repo.git('remote', 'get-url', 'origin').trim().replace(gitea.site, proxy.site),
  );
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
