import fs from 'node:fs';
import http from 'node:http';
import { json } from 'node:stream/consumers';
import { describe, expect, onTestFinished, test } from 'vitest';
import { CodeOwners } from '../src/campaigns/shares/codeowners.ts';
import { splitIntoShares } from '../src/campaigns/shares/shares.ts';
import { approve, cancel, list, pause, reject, resume, run, status, wait } from '../src/index.ts';
import { commandsIn } from '../src/remediation/review/commands.ts';
import { code } from '../src/remediation/review/markdown.ts';
import { droppedFixes } from '../src/remediation/review/survivors.ts';
import { Repo, until } from './support/repo.ts';
import { eslintReport } from './support/reports.ts';
import { WORD_SCANNER } from './support/word-scanner.ts';

const scanners = ['node scan.cjs'];
const repoWith = (files) => new Repo({ 'scan.cjs': WORD_SCANNER, ...files });

describe('CODEOWNERS', () => {
  test.each([
    ['*', ['a.js', '.env', 'deep/er/a.js'], []],
    ['*.js', ['a.js', 'deep/a.js', 'lib.js/readme'], ['a.jsx', 'A.JS']],
    ['/build/logs/', ['build/logs/a', 'build/logs/old/a'], ['x/build/logs/a', 'build/logs']],
    ['docs/*', ['docs/a.md'], ['docs/deep/a.md', 'x/docs/a.md']],
    ['apps/', ['apps/a', 'x/apps/y/a'], ['apps', 'myapps/a']],
    ['/apps/web', ['apps/web', 'apps/web/a/b'], ['apps/webby/a']],
    ['**/logs', ['logs/a', 'a/b/logs/c'], ['a/catalogs/c']],
    ['/src/**/test?.ts', ['src/test1.ts', 'src/a/b/test2.ts'], ['src/test10.ts']],
    ['/app/(shop)/+page.{ts}', ['app/(shop)/+page.{ts}'], ['app/shop/+page.ts']],
    ['/my\\ docs/\\[id\\].tsx', ['my docs/[id].tsx'], ['my docs/i.tsx']],
  ])('%s', (pattern, owned, unowned) => {
    const owners = new CodeOwners(`${pattern} @team`);
    expect([...owned, ...unowned].filter((file) => owners.ownersOf(file).length)).toEqual(owned);
  });

  test('the last match wins, a line with no owner disowns, and a faulty line is skipped', () => {
    const lines = ['* @all', '/a/\t@X @x b@example.com # @not', '/a/free', '!/a/b @y', '/a/*.[ch] @y', '/a/ nobody'];
    const owners = new CodeOwners(lines.join('\r\n'));
    expect(['z', 'a/b', 'a/b.c', 'a/free/c'].map((file) => owners.ownersOf(file).join())).toEqual([
      '@all',
      '@x,b@example.com',
      '@x,b@example.com',
      '',
    ]);
    expect(owners.faults.map((fault) => /Line (\d)/.exec(fault)[1])).toEqual(['4', '5', '6']);
  });
});

test('a size cap holds, and one finding less changes only its own share', () => {
  const fixes = Array.from({ length: 300 }, (_, n) => ({
    n,
    edits: [{ path: `f${n >> 1}`, start: n, end: n, text: '' }],
  }));
  const splitting = { by: ['rule'], maxFixes: 20, findingOf: (n) => ({ id: `${n}`, rule: 'r' }), ownersOf: () => [] };
  const [all, fewer] = [fixes, fixes.slice(2)].map((some) => splitIntoShares(some, splitting, ''));
  expect(all.flatMap(({ members }) => members).sort((a, b) => a - b)).toEqual(fixes.map(({ n }) => n));
  expect(Math.max(...all.map(({ members }) => members.length))).toBeLessThanOrEqual(20);
  const before = new Set(all.map((share) => JSON.stringify(share)));
  expect(fewer.filter((share) => !before.has(JSON.stringify(share)))).toHaveLength(1);
});

test('owners take turns, each with its largest share first', () => {
  const fixes = ['a/x', 'a/y', 'a/y', 'a/z', 'b/x'].map((path, n) => ({ n, edits: [{ path }] }));
  const findingOf = (n) => ({ rule: fixes[n].edits[0].path[2] });
  const shares = splitIntoShares(fixes, { by: ['rule', 'owner'], findingOf, ownersOf: (file) => [file[0]] }, '');
  expect(shares.map(({ label }) => label)).toEqual(['a, y', 'b, x', 'a, x', 'a, z']);
});

test.each([
  ['as presented', 'let a = 1;\nif (a == b) go();\nend\n', []],
  ['among other edits', '// new\nlet a = 2;\nif (a == b) stop();\nend\nmore\n', []],
  ['a word put back', 'var a = 1;\nif (a == b) go();\nend\n', [0]],
  ['a character put back', 'let a = 1;\nif (a === b) go();\nend\n', [1]],
  ['a line put back', 'let a = 1;\nif (a == b) go();\ndebugger;\nend\n', [2]],
  ['the file gone', null, [0, 1, 2]],
])('fixes in a merged revision: %s', (_, merged, dropped) => {
  const base = 'var a = 1;\nif (a === b) go();\ndebugger;\nend\n';
  const fixes = [
    ['var', 'let'],
    ['===', '=='],
    ['debugger;\n', ''],
  ].map(([old, text], n) => {
    const start = base.indexOf(old);
    return { n, edits: [{ path: 'a', start, end: start + old.length, text }] };
  });
  const file = (text) => (text === null ? null : { bytes: Buffer.from(text), mode: 0o644 });
  const plan = { files: new Map([['a', file(base)]]), fixes };
  expect([...droppedFixes(plan, new Set([0, 1, 2]), () => file(merged))]).toEqual(dropped);
});

test('a fix that was put back is not taken for its like on the next line', () => {
  const base = { bytes: Buffer.from('a\n    }\n  }\n'), mode: 0o644 };
  const fixes = [2, 8].map((start, n) => ({
    n,
    edits: [{ path: 'a', start, end: start + 2, text: ' '.repeat(6 - 2 * n) }],
  }));
  expect(droppedFixes({ files: new Map([['a', base]]), fixes }, new Set([0, 1]), () => base).size).toBe(2);
});

test("a report's text stays text in a pull request, and a quoted command is none", () => {
  expect(code('a `b`\n<!-- remedy --> closes #1')).toBe('`` a `b` <!-- remedy --> closes #\u200b1 ``');
  expect(commandsIn('> /remedy rebase\n```\n/remedy rebase\n```\nuse /remedy rebase')).toEqual([]);
  expect(commandsIn('/Remedy reject `abc` Wrong-Fix.\r\n/remedy reject abc')).toEqual([
    { verb: 'reject', name: 'abc', reason: 'wrong-fix' },
    { verb: 'unknown' },
  ]);
  expect(commandsIn('/remedy reject my docs/a.md out-of-scope, as agreed')[0].name).toBe('my docs/a.md');
});

describe('a split campaign', () => {
  test('opens only shares with no file in common, and the next when one has landed', async () => {
    const repo = repoWith({ 'a.txt': 'teh colour\n', 'b.txt': 'boom\n' });
    const first = await run(repo.project, { scanners, split: ['rule'] });
    expect([first.plans.map((token) => token.split('-')[1]), first.queued]).toEqual([['boom', 'colour'], 1]);
    await pause(repo.project);
    expect((await approve(repo.project, first.plans[1])).plans).toEqual([first.plans[0]]);
    await resume(repo.project);
    for (const token of status(repo.project).plans) expect((await approve(repo.project, token)).result).toBe('landed');
    expect([repo.read('a.txt'), status(repo.project).state]).toEqual(['the color\n', 'done']);
  });

  test.each([
    ['takes its follow-ups along', {}, 1],
    ['is not vetoed for follow-ups that its cap leaves in the queue', { maxFixes: 1 }, 2],
  ])('a share %s', async (_, cap, plans) => {
    const rules = [
      { rule: 'no-var', find: 'var', fix: 'let' },
      { rule: 'prefer-const', find: 'let', fix: 'const' },
    ];
    const linter = fs.readFileSync(`${import.meta.dirname}/support/toy-linter.mjs`);
    const repo = new Repo({ 'lint.mjs': linter, 'rules.json': JSON.stringify(rules), 'src/a.txt': 'var a\n' });
    let summary = await run(repo.project, { scanners: ['node lint.mjs'], split: ['rule'], ...cap });
    for (let count = 0; count < plans; count++) summary = await approve(repo.project, summary.plans[0]);
    expect([repo.read('src/a.txt'), summary.outcomes]).toEqual(['const a\n', { applied: 2 }]);
  });

  test('keeps to its pace, and says why the rest stayed out', async () => {
    const repo = repoWith({ 'a/1.txt': 'teh\n', 'b/1.txt': 'teh\n' });
    const { plans } = await run(repo.project, { scanners, split: ['directory'], perHour: 1 });
    expect(await approve(repo.project, plans[0])).toMatchObject({ state: 'waiting', plans: [], queued: 1 });
    expect((await cancel(repo.project)).outcomes).toEqual({ applied: 1, deferred: 1 });
    await expect(run(repo.project, { scanners, split: ['owner'] })).rejects.toThrow('needs a CODEOWNERS file');
    repo.write({ CODEOWNERS: '# Owners\n/a/ team\n' });
    await expect(run(repo.project, { scanners, split: ['owner'] })).rejects.toThrow(/has none.\nLine 2/);
  });
});

describe('review with no forge', () => {
  test('a merge accepts nothing until it is signed, and no hook runs', async () => {
    const repo = repoWith({ 'a.txt': 'teh\n\n\n\ncolour\n' });
    for (const hook of ['post-checkout', 'reference-transaction', 'pre-commit'])
      fs.writeFileSync(repo.path(`.git/hooks/${hook}`), `#!/bin/sh\ntouch ${repo.outside}/ran\n`, { mode: 0o755 });
    const { reviews } = await run(repo.project, { scanners, review: true });
    expect([fs.existsSync(`${repo.outside}/ran`), repo.git('status', '--porcelain')]).toEqual([false, '']);
    await reject(repo.project, { rules: ['teh'], reason: 'wrong-fix' });
    repo.git('merge', '-q', '--squash', reviews[0].branch);
    repo.commit();
    const merged = await wait(repo.project);
    expect([repo.read('a.txt'), merged.reviews[0].state, merged.outcomes.applied]).toEqual([
      'teh\n\n\n\ncolor\n',
      'unaccepted',
      undefined,
    ]);
    expect(await approve(repo.project, merged.plans[0])).toMatchObject({ result: 'landed', outcomes: { applied: 1 } });
  });

  test("a report's text is not run before it is signed, and a gate that fails on the merge keeps it unmerged", async () => {
    const repo = repoWith({ 'a.js': 'var a;\n' });
    const reports = [repo.report(eslintReport(repo, [['a.js', 'var', 'let']]))];
    const gates = [`touch ${repo.outside}/ran; test ! -f broken`];
    const { reviews, plans } = await run(repo.project, { reports, gates, review: true });
    expect([reviews[0].state, fs.existsSync(`${repo.outside}/ran`)]).toEqual(['draft', false]);
    expect((await approve(repo.project, plans[0])).result).toBe('presented');
    expect([repo.read('a.js'), fs.existsSync(`${repo.outside}/ran`)]).toEqual(['var a;\n', true]);
    repo.write({ broken: '' });
    repo.commit();
    repo.git('merge', '-q', '--no-edit', reviews[0].branch);
    await wait(repo.project);
    expect(list(repo.project)).toMatchObject([
      { outcome: 'deferred', reason: expect.stringContaining('it was merged, but') },
    ]);
  });

  test('a closed fix stays closed when another has rewritten its line, and a later wait sees earlier reviews', async () => {
    const repo = repoWith({ 'a.txt': 'teh colour\n' });
    const options = { scanners, review: true, split: ['rule'] };
    const { reviews } = await run(repo.project, options);
    repo.git('branch', '-D', reviews[0].branch);
    const { branch } = (await wait(repo.project)).reviews[1];
    repo.git('merge', '-q', branch);
    expect([repo.read('a.txt'), (await run(repo.project, options)).outcomes]).toEqual([
      'the colour\n',
      { deferred: 1 },
    ]);
    expect((await wait(repo.project)).reviews).toMatchObject([{ branch, state: 'unaccepted' }]);
  });

  test('reminds, expires, tells a webhook, and does not offer the expired fixes again', async () => {
    const notices = [];
    const server = http.createServer(async (request, response) => {
      notices.push((await json(request)).type);
      response.end();
    });
    await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
    onTestFinished(() => server.close());
    const webhook = `http://127.0.0.1:${server.address().port}/`;
    const repo = repoWith({ 'a.txt': 'teh\n', 'remedy.config.json': JSON.stringify({ remindAfter: '1s' }) });
    await run(repo.project, { scanners, review: true, webhook });
    await until(() => notices.includes('review-reminded'));
    repo.write({ 'remedy.config.json': JSON.stringify({ expireAfter: '1s' }) });
    await until(() => notices.includes('done'));
    expect([...new Set(notices)]).toEqual(['review-opened', 'review-reminded', 'review-closed', 'done']);
    expect(await run(repo.project, { scanners, review: true })).toMatchObject({
      state: 'done',
      outcomes: { deferred: 1 },
    });
  });
});
