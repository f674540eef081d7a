import fs from 'node:fs';
import http from 'node:http';
import { json } from 'node:stream/consumers';
import { describe, expect, onTestFinished, test } from 'vitest';
import { approve, cancel, list, pause, reject, resume, run, status, wait } from '../../src/index.ts';
import { Repo, until } from '../support/repo.ts';
import { eslintReport } from '../support/reports.ts';
import { WORD_SCANNER } from '../support/word-scanner.ts';

const scanners = ['node scan.cjs'];
const repoWith = (files) => new Repo({ 'scan.cjs': WORD_SCANNER, ...files });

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
    const linter = fs.readFileSync(`${import.meta.dirname}/../support/toy-linter.mjs`);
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
