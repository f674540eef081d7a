import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { check } from '../../src/app/api/queries/check.ts';
import { ensureEngine } from '../../src/engine/launcher.ts';
import { approve, list, run, show, status } from '../../src/index.ts';
import { ownHome, Repo, until } from '../support/repo.ts';
import { eslintReport } from '../support/reports.ts';

// Flags `bad(...)` and calls of `use(name)` that lib.js does not define. `old` and `stuck` have fixes, of which the second does not help.
const LINTER = `
const fs = require('fs');
fs.appendFileSync(process.env.RUNS, 'x');
const lib = fs.existsSync('lib.js') ? fs.readFileSync('lib.js', 'utf8') : '';
const results = fs.readdirSync('.').filter((file) => file.endsWith('.js')).map((filePath) => {
  const text = fs.readFileSync(filePath, 'utf8');
  if (text.includes('CRASH')) throw new Error('the linter crashed');
  const messages = text.split('\\n').flatMap((line, index) => [...line.matchAll(/(?=(bad\\([^)]*\\)|use\\((\\w+)\\)|old|stuck|first|second))/g)]
    .filter(([, , name]) => !name || !lib.includes(name))
    .map(({ 1: found, index: at }) => {
      const start = text.split('\\n').slice(0, index).join('\\n').length + (index ? 1 : 0) + at;
      const better = { old: 'young', first: 'second', second: 'third', stuck: line.includes('stuckA') ? undefined : 'stuckA' }[found];
      return { ruleId: found.split('(')[0], severity: 2, message: 'Not allowed', line: index + 1, column: at + 1, endLine: index + 1,
        endColumn: at + found.length + 1, fix: better && { range: [start, start + found.length], text: better } };
    }));
  return { filePath, messages };
});
console.log(JSON.stringify(results));
process.exitCode = results.some(({ messages }) => messages.length) ? 1 : 0;
`;
const LINT = 'node "$LINTER"';

function repoOf(files, options) {
  const repo = new Repo(files, options);
  Object.assign(repo.env, { LINTER: repo.report(LINTER, 'lint.cjs'), RUNS: repo.report('', 'runs') });
  return repo;
}
const runsOf = (repo) => repo.read('../runs').length;
const outcomesOf = (repo) => list(repo.project).map(({ outcome }) => outcome);

async function land(repo, fixes, options) {
  const { plans } = await run(repo.project, {
    reports: fixes ? [repo.report(eslintReport(repo, fixes))] : [],
    ...options,
  });
  return approve(repo.project, plans[0]);
}

describe('command checks', () => {
  test('only fixes that introduce errors, also elsewhere or by a crash, are vetoed and never written', async () => {
    const repo = repoOf({
      'a.js': 'one(); bad(1);\ntwo();\nbad(3);\nfour();\n',
      'lib.js': 'let name;\n',
      'user.js': 'use(name);\n',
    });
    const fixes = [
      ['a.js', 'one', 'un'],
      ['a.js', 'two()', 'bad(2)'],
      ['a.js', 'bad(3)', 'good(3)'],
      ['a.js', 'four', 'CRASH'],
      ['lib.js', 'name', 'other'],
    ];
    const token = await repo.plan(eslintReport(repo, fixes), '--check', LINT, '--gate', 'cat a.js >> ../seen');
    expect(runsOf(repo)).toBe(0);
    const { status: exit, stdout } = await repo.remedy('approve', token);
    expect(exit).toBe(1);
    expect(outcomesOf(repo)).toEqual(['applied', 'vetoed', 'applied', 'vetoed', 'vetoed']);
    expect(repo.read('../seen')).toBe('un(); bad(1);\ntwo();\ngood(3);\nfour();\n');
    expect(stdout).toMatch(/reports user\.js:1: Not allowed \(use\) \(lib\.js\)/);
    expect(stdout).toMatch(/1 legacy finding, 1 resolved\n +resolved a\.js:3/);
    expect(list(repo.project)[3].reason).toContain('the linter crashed');
    expect((await repo.remedy('undo')).stdout).toMatch(/^Campaign \w+ is done: 3 vetoed, 2 undone\.$/m);
    expect((await repo.remedy('status')).stdout).not.toContain('resolved');
  });

  test('a baseline is cached by content, and the absolute one vetoes on an old error', async () => {
    const repo = repoOf({ 'a.js': 'one(); two(); three(); four(); bad(1);\n' });
    const runsFor = async (word, options) => {
      const before = runsOf(repo);
      await land(repo, [['a.js', word, 'f']], { checks: [LINT], ...options });
      return [runsOf(repo) - before, ...outcomesOf(repo)];
    };
    expect(await runsFor('one')).toEqual([2, 'applied']);
    expect(await runsFor('two')).toEqual([1, 'applied']);
    repo.write({ 'b.js': 'bad(2);' });
    expect(await runsFor('three')).toEqual([2, 'applied']);
    expect((await runsFor('four', { baseline: 'absolute' }))[1]).toBe('vetoed');
    expect(repo.read('a.js')).toContain('four');
  });

  test('a search by a check repeats no run when the engine is killed', async () => {
    const repo = repoOf({ 'a.js': 'one();\ntwo();\n' }, { home: ownHome() });
    const pause = 'if [ "$(cat "$RUNS")" = xxxx ] && mkdir "$RUNS-paused"; then sleep 600; fi';
    const fixes = [
      ['a.js', 'one', 'bad'],
      ['a.js', 'two', 'deux'],
    ];
    const approving = land(repo, fixes, { checks: [`${pause}; ${LINT}`] });
    await until(() => fs.existsSync(repo.path('../runs-paused')));
    process.kill((await ensureEngine(repo.project)).pid, 'SIGKILL');
    expect((await approving).outcomes).toEqual({ applied: 1, vetoed: 1 });
    // The baseline, both fixes, the culprit twice, and the other fix.
    expect(runsOf(repo)).toBe(5);
  });

  test.each([
    ['echo "[]"; exit 2', 'exited 2'],
    ['sleep 600', 'timed out'],
    ['true', 'printed no report'],
    ['echo \'[{"filePath": "a.js", "mess\'', 'truncated'],
    ['echo more >> a.js; echo "[]"', 'it changed a.js'],
  ])('`%s` fails closed', async (command, cause) => {
    const repo = repoOf({ 'a.js': 'one();\n' });
    const result = await land(repo, [['a.js', 'one', 'un']], {
      checks: [command],
      timeout: cause === 'timed out' ? 0.2 : 60,
    });
    expect(result).toMatchObject({
      result: 'incomplete',
      state: 'waiting',
      problems: [expect.stringContaining(cause)],
    });
    expect(repo.read('a.js')).toBe('one();\n');
  });

  test("a scanner's fix may edit inside its own finding, and one that it still reports is not merged", async () => {
    const repo = repoOf({ 'a.js': 'bad(old);\nstuck;\n' });
    await land(repo, undefined, { scanners: [LINT] });
    expect(repo.read('a.js')).toBe('bad(young);\nstuckA;\n');
    const statuses = list(repo.project, { outcomes: ['applied'] }).map(({ rule, remediationId }) => [
      rule,
      show(repo.project, remediationId).record.status,
    ]);
    expect(statuses).toEqual([
      ['old', 'merged'],
      ['stuck', 'in-review'],
    ]);
  });
});

describe('checks with a part of a plan', () => {
  test('an error that a later fix of the plan mends does not veto the fix before it', async () => {
    const repo = repoOf({ 'a.js': 'first;\n' });
    const { plans } = await run(repo.project, { scanners: [LINT] });
    expect((await approve(repo.project, plans[0], { rules: ['first'] })).outcomes).toEqual({ applied: 1, ready: 1 });
    expect(repo.read('a.js')).toBe('second;\n');
    expect(status(repo.project).checks).toMatchObject([{ introduced: [{ rule: 'second' }] }]);
  });

  test('errors in more files than the budget can trace defer those files at once', async () => {
    const repo = repoOf({ 'a.js': 'f();', 'b.js': 'f();', 'c.js': 'f();' });
    const fixes = [
      ['a.js', 'f', 'bad'],
      ['b.js', 'f', 'good'],
      ['c.js', 'f', 'bad'],
    ];
    await land(repo, fixes, { checks: [LINT], searchRuns: 9 });
    expect([runsOf(repo), ...outcomesOf(repo)]).toEqual([3, 'deferred', 'applied', 'deferred']);
    expect(list(repo.project)[0].reason).toContain('2 errors, first a.js:1');
  });
});

describe('isolating culprits', () => {
  const NAMES = ['a', 'b', 'c', 'd', 'e', 'f'];
  const FILES = Object.fromEntries(NAMES.map((name) => [`${name}.js`, `${name}(1);\n`]));
  const FIXES = NAMES.map((name) => [`${name}.js`, '1', '2']);
  const GATE = 'printf x >> "$RUNS"; cat *.js > ../seen; ! grep -q 2 d.js || { echo expected one; false; }';

  test('the culprit is vetoed with the output, the rest lands, and the next campaign does not offer it', async () => {
    const repo = repoOf(FILES);
    const result = await land(repo, FIXES, { gates: ['true', GATE] });
    expect(result).toMatchObject({ result: 'incomplete', state: 'done', outcomes: { applied: 5, vetoed: 1 } });
    expect(list(repo.project, { outcomes: ['vetoed'] })).toMatchObject([
      { path: 'd.js', reason: expect.stringMatching(/exited 1\nexpected one$/) },
    ]);
    expect(runsOf(repo)).toBeLessThanOrEqual(3 + 6);
    expect(repo.read('../seen')).toBe(NAMES.map((name) => repo.read(`${name}.js`)).join(''));
    const again = await run(repo.project, {
      reports: [repo.report(eslintReport(repo, [FIXES[3]]))],
      gates: ['true', GATE],
    });
    expect(again).toMatchObject({ plans: [], outcomes: { vetoed: 1 } });
  });

  test('a vetoed group is remembered as a whole, and a revised one is offered', async () => {
    const repo = repoOf(FILES);
    const fixer = (files) => ({ fixers: [`for f in ${files}; do echo 2 >> $f; done`], gates: [GATE] });
    expect((await land(repo, undefined, fixer('a.js d.js'))).outcomes).toEqual({ vetoed: 2 });
    expect(await run(repo.project, fixer('a.js d.js'))).toMatchObject({ plans: [], outcomes: { vetoed: 2 } });
    expect((await run(repo.project, fixer('a.js b.js'))).outcomes).toEqual({ ready: 2 });
  });

  test('a search goes on where it was when the engine is killed', async () => {
    const repo = repoOf(FILES, { home: ownHome() });
    const pause = 'if [ "$(cat "$RUNS")" = xxx ] && mkdir ../paused; then sleep 600; fi';
    const token = await repo.plan(eslintReport(repo, FIXES), '--gate', `${pause}; ${GATE}`);
    const approving = repo.remedy('approve', token, '--json');
    await until(() => fs.existsSync(repo.path('../paused')));
    expect(status(repo.project).search.runs).toBe(4);
    process.kill((await ensureEngine(repo.project)).pid, 'SIGKILL');
    const { json, stderr } = await approving;
    expect(json.outcomes).toEqual({ applied: 5, vetoed: 1 });
    expect(stderr).toContain('Seeking the culprit, run 3');
    expect(runsOf(repo)).toBeLessThanOrEqual(3 + 6);
  });

  test('--all-or-nothing runs the gate once; a budget lands a verified part and defers the rest', async () => {
    const repo = repoOf(FILES);
    const before = repo.snapshot();
    expect((await land(repo, FIXES, { gates: [GATE], allOrNothing: true })).outcomes).toEqual({ ready: 6 });
    expect([runsOf(repo), repo.snapshot()]).toEqual([1, before]);
    expect((await land(repo, FIXES, { gates: [GATE], searchRuns: 5 })).outcomes).toEqual({ applied: 3, deferred: 3 });
  });

  test("what is left without a gate's culprit must pass the checks too", async () => {
    const repo = repoOf({ 'a.js': 'one();\n', 'lib.js': 'let x;\n', 'user.js': 'two();\n' });
    const fixes = [
      ['a.js', 'one', 'un'],
      ['lib.js', 'x', 'name'],
      ['user.js', 'two()', 'use(name)'],
    ];
    await land(repo, fixes, { checks: [LINT], gates: ['! grep -q name lib.js'] });
    expect(outcomesOf(repo)).toEqual(['applied', 'vetoed', 'vetoed']);
  });
});

describe('check --since', () => {
  const TEXT = 'one();\nf("q"); bad(1);\ntwo();\nthree();\nfour();\n';

  test('old findings pass through edits and renames; new ones fail, and nothing is written', async () => {
    const repo = repoOf({ 'a.js': TEXT, 'b.js': `${TEXT}five();\n`, 'c.js': 'bad(2);\n', 'd.js': 'bad(3);\n' });
    repo.git('mv', 'b.js', 'é b.js');
    repo.write({ 'a.js': `// new\n${TEXT.replace('"q"', "'q'")}`, 'é b.js': `${TEXT}six();\n`, 'c.js': 'good(2);\n' });
    repo.commit();
    fs.renameSync(repo.path('d.js'), repo.path('e.js'));
    const args = ['check', '--since', 'HEAD~1', '--check', LINT];
    const passing = await repo.remedy(...args);
    expect([passing.status, passing.stdout]).toEqual([
      0,
      expect.stringMatching(/0 introduced, 3 legacy, 1 resolved\n.*c\.js:1/),
    ]);
    expect((await repo.remedy(...args, '--baseline', 'absolute')).status).toBe(1);

    repo.write({ 'new.js': 'bad(4);\n', 'new.json': '{' });
    const [before, index] = [repo.snapshot(), fs.readFileSync(repo.path('.git/index'))];
    const { status: exit, json } = await repo.remedy(...args, '--json');
    expect(exit).toBe(1);
    expect(json.checks.map(({ introduced }) => introduced)).toMatchObject([
      [{ path: 'new.json' }],
      [{ path: 'new.js', line: 1 }],
    ]);
    expect([repo.snapshot(), fs.readFileSync(repo.path('.git/index'))]).toEqual([before, index]);
  });

  test('a branch is compared where it forked, and a check with no verdict fails', async () => {
    const repo = repoOf({ 'a.js': TEXT, 'remedy.config.json': JSON.stringify({ scanners: [LINT] }) });
    repo.git('branch', 'topic');
    repo.write({ 'a.js': 'good();\n' });
    repo.commit();
    repo.git('checkout', '-q', 'topic');
    expect(await check(repo.project, { since: 'main' })).toMatchObject({
      passed: true,
      checks: [{}, { legacyCount: 1 }],
    });
    expect((await check(repo.project, { since: 'main', checks: ['exit 1'] })).passed).toBe(false);
    expect((await repo.remedy('check', '--since', 'nowhere')).status).toBe(2);
  });
});
