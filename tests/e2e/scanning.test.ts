import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { cancelSeries } from '../../src/app/api/commands/series.ts';
import { approve, diff, list, progress, reject, run, show, status } from '../../src/index.ts';
import { Repo } from '../support/repo.ts';
import { eslintReport } from '../support/reports.ts';

const LINTER = path.join(import.meta.dirname, '../support/toy-linter.mjs');
const SCAN = `node '${LINTER}'`;
const RULES = [
  { rule: 'no-var', find: 'var', fix: 'let' },
  { rule: 'const', find: 'let', fix: 'const' },
  { rule: 'wrap', find: 'call\\((.*?)\\)', fix: 'CALL[$1]' },
  { rule: 'quotes', find: "'(\\w*)'", fix: '"$1"' },
  { rule: 'todo', find: 'TODO' },
];

function project(files, rules = RULES) {
  const repo = new Repo({ 'rules.json': JSON.stringify(rules), ...files });
  repo.env.SCAN_LOG = path.join(repo.outside, 'scans');
  return repo;
}
const scansOf = (repo) => fs.readFileSync(repo.env.SCAN_LOG, 'utf8').trim().split('\n').map(JSON.parse);
const rows = (repo) =>
  list(repo.project)
    .map(({ rule, line, outcome }) => `${line} ${rule} ${outcome}`)
    .sort();
const scan = async (repo, options = {}) => (await run(repo.project, { scanners: [SCAN], ...options })).plans[0];
const idOf = (repo, rule) => list(repo.project, { rules: [rule] })[0].findingId;

describe('--scan', () => {
  test('rescans until nothing is left, and one approval lands every round', async () => {
    const repo = project({ 'src/a.txt': "TODO\nvar a = call('x') TODO\nvar b\n", 'src/b.txt': 'clean\n' });
    const before = repo.snapshot();
    const started = await repo.remedy('run', '--scan', `${SCAN} {files:src/*}`, '--json');
    expect([started.status, started.json.plans.length, repo.snapshot()]).toEqual([3, 1, before]);
    expect(scansOf(repo).map(Object.keys)).toEqual([['src/a.txt', 'src/b.txt'], ['src/a.txt'], ['src/a.txt']]);
    expect(rows(repo)).toEqual([
      '1 todo no-fix',
      '2 const ready',
      '2 no-var ready',
      '2 quotes ready',
      '2 todo no-fix',
      '2 wrap ready',
      '3 const ready',
      '3 no-var ready',
    ]);
    expect(show(repo.project, list(repo.project, { rules: ['const'] })[0].remediationId).record.diff).toMatch(
      /^-let a/m,
    );

    expect((await repo.remedy('approve', started.json.plans[0])).status).toBe(0);
    expect(repo.read('src/a.txt')).toBe('TODO\nconst a = CALL["x"] TODO\nconst b\n');
    // The first scan is the check's baseline, and the check reads the file that no fix touches too.
    expect(scansOf(repo).slice(3).map(Object.keys)).toEqual([['src/a.txt', 'src/b.txt']]);
  });

  test('a fix is merged though a finding of its rule is left in what other rounds rewrote', async () => {
    const rules = [
      RULES[2],
      { rule: 'eq', find: 'X', fix: 'x' },
      { rule: 'eq', find: 'B' },
      { rule: 'later', find: '<(.*x)>', fix: '{$1}' },
    ];
    const repo = project({ 'src/a.txt': 'call(B, X)\n', 'src/b.txt': '<B, X>\n' }, rules);
    await approve(repo.project, await scan(repo));
    const statuses = list(repo.project, { rules: ['eq'], outcomes: ['applied'] }).map(
      ({ remediationId }) => show(repo.project, remediationId).record.status,
    );
    expect([repo.read('src/b.txt'), ...statuses]).toEqual(['{B, x}\n', 'merged', 'merged']);
  });

  test('a selection takes the earlier fixes that it needs, and the rest lands later', async () => {
    const repo = project({ 'src/a.txt': "var a = call('x')\n'y'\n", '.eslintcache': '' });
    await approve(repo.project, await scan(repo, { scanners: [`echo seen >> .eslintcache; ${SCAN}`] }), {
      rules: ['const'],
    });
    expect(repo.read('src/a.txt')).toBe("const a = call('x')\n'y'\n");
    await approve(repo.project, status(repo.project).plans[0]);
    expect(repo.read('src/a.txt')).toBe('const a = CALL["x"]\n"y"\n');
  });

  test("a gate's culprit takes with it only what needs it, and the finding that it leaves open vetoes nothing", async () => {
    const rules = [
      RULES[0],
      { rule: 'const', find: 'let( \\w+ = \\w+)', fix: 'const$1' },
      { rule: 'bad', find: 'good', fix: 'bad' },
    ];
    const repo = project({ 'src/a.txt': 'var a = good\nvar b = 1\n' }, rules);
    await approve(repo.project, await scan(repo, { gates: ['! grep -q bad src/a.txt'] }));
    expect(repo.read('src/a.txt')).toBe('let a = good\nconst b = 1\n');
    expect(rows(repo).filter((row) => row.endsWith('vetoed'))).toEqual(['1 bad vetoed', '1 const vetoed']);
    const { culprits, dependants } = progress(repo.project);
    expect([list(repo.project, { numbers: culprits }).map(({ rule }) => rule), dependants]).toEqual([['bad'], 1]);
  });

  test('rejecting a fix takes out what it made possible, also far away, and later scans never see it made', async () => {
    const rules = [
      { rule: 'debug', find: 'log\\(\\)\\n', fix: '' },
      { rule: 'unused', find: 'import log.*\\n', fix: '', unless: 'log\\(' },
      { rule: 'quotes', find: "'(\\w*)'", fix: '"$1"' },
    ];
    const repo = project({ 'src/a.txt': "import log 'x'\n\nkeep\nlog()\n" }, rules);
    await scan(repo);
    await reject(repo.project, { ids: [idOf(repo, 'debug')], reason: 'not-a-divergence' });
    expect(rows(repo)).toEqual(['1 quotes ready', '1 unused deferred', '4 debug rejected']);

    fs.rmSync(repo.env.SCAN_LOG);
    await scan(repo);
    expect(rows(repo)).toEqual(['1 quotes ready', '4 debug rejected']);
    expect(scansOf(repo).map((texts) => texts['src/a.txt'].includes('log()'))).toEqual([true, true]);
  });

  test('never shows the scanner a fix that is unselected, fails the built-in checks or comes from a report', async () => {
    const rules = [...RULES, { rule: 'marker', find: 'mark', fix: '<<<<<<< HEAD' }];
    const repo = project({ 'src/a.txt': "mark\nvar a = 'x' old\nvar b\n" }, rules);
    const fixes = [
      ['src/a.txt', 'old', 'FOREIGN', { rule: 'theirs' }],
      ['src/a.txt', 'var b', 'b', { rule: 'clash' }],
    ];
    const reports = [repo.report(eslintReport(repo, fixes))];
    const token = await scan(repo, { reports, rules: ['no-var', 'const', 'marker', 'theirs', 'clash'] });
    expect(scansOf(repo).at(-1)['src/a.txt']).toBe("mark\nconst a = 'x' old\nconst b\n");
    expect(rows(repo)).toEqual(
      expect.arrayContaining(['1 marker vetoed', '2 quotes excluded', '2 theirs ready', '3 clash deferred']),
    );
    await approve(repo.project, token);
    expect(repo.read('src/a.txt')).toBe("mark\nconst a = 'x' FOREIGN\nconst b\n");
  });

  test('a finding that another fix does away with is applied when that one is, and not before', async () => {
    const repo = project({ 'src/a.txt': "drop('x')\n\nvar a\n" }, [
      ...RULES,
      { rule: 'drop', find: 'drop.*\\n', fix: '' },
    ]);
    await approve(repo.project, await scan(repo), { rules: ['const'] });
    expect(rows(repo).filter((row) => row.startsWith('1'))).toEqual(['1 drop ready', '1 quotes ready']);
    await approve(repo.project, status(repo.project).plans[0], { rules: ['drop'] });
    expect([status(repo.project).outcomes, repo.read('src/a.txt')]).toEqual([{ applied: 4 }, '\nconst a\n']);
  });

  test('leaves out fixes that undo each other, never end, or do not work', async () => {
    const rules = [
      ...RULES,
      { rule: 'up', find: 'down', fix: 'up' },
      { rule: 'down', find: 'up', fix: 'down' },
      { rule: 'grow', find: 'x+$', fix: '$&x' },
      { rule: 'weak', find: 'weak', fix: 'WEAK' },
      { rule: 'weak', find: 'WEAK' },
    ];
    const repo = project({ 'src/a.txt': 'var a\n\ndown\n', 'src/b.txt': 'x', 'src/c.txt': 'weak' }, rules);
    const { plans, notes } = await run(repo.project, { scanners: [SCAN] });
    expect(notes).toEqual([
      expect.stringMatching(/after 20 rounds/),
      expect.stringMatching(/undo each other in src\/a.txt/),
    ]);
    expect(list(repo.project, { rules: ['up'] })[0].reason).toMatch(/cycle/);
    expect(list(repo.project, { rules: ['weak'] })).toMatchObject([
      { outcome: 'vetoed', reason: expect.stringMatching(/still reports/) },
    ]);
    expect(diff(repo.project, plans[0]).match(/^[+-][^+-].*/gm)).toEqual(['-var a', '+const a']);
  });

  test('a scanner that crashes is shown as coverage, and alone it halts the campaign', async () => {
    const repo = project({ 'src/a.txt': 'var CRASH' });
    const alone = await repo.remedy('run', '--scan', SCAN, '--json');
    expect(alone.status).toBe(1);
    expect(alone.json).toMatchObject({ state: 'halted', coverage: [{ status: 'not-analyzed' }] });
    expect(alone.json.problems[0]).toMatch(/the toy linter crashed/);
    expect((await repo.remedy('status')).stdout).not.toContain('not-analyzed');
    repo.commit();
    const bare = await run(repo.project, { scanners: [SCAN], review: true });
    expect(bare.problems[0]).toMatch(/the toy linter crashed.*nothing installed.*--setup/s);

    repo.write({ 'src/a.txt': 'boom', 'rules.json': JSON.stringify([{ rule: 'boom', find: 'boom', fix: 'CRASH' }]) });
    expect((await run(repo.project, { scanners: [SCAN] })).coverage).toMatchObject([{ status: 'partial' }]);
    await expect(scan(repo, { scanners: ['echo x > src/a.txt; echo []'] })).rejects.toThrow(/is a --fixer/);
    expect(repo.read('src/a.txt')).toBe('boom');
  });
});

describe('a file that someone else changed', () => {
  const rules = [...RULES, { rule: 'unused', find: 'import log\\n', fix: '', unless: 'log\\(' }];

  test('keeps the fixes that the scanner reports again, of every round, and no others', async () => {
    const repo = project({ 'src/a.txt': "import log\nvar a = call('x')\n", 'src/b.txt': 'var b\n' }, rules);
    const token = await scan(repo);
    repo.write({ 'src/a.txt': "'new'\nimport log\nvar a = call('x')\nlog()\n" });
    expect((await repo.remedy('approve', token)).status).toBe(2);
    expect(
      list(repo.project, { paths: ['src/a.txt'] })
        .map(({ rule, line, outcome }) => `${line} ${rule} ${outcome}`)
        .sort(),
    ).toEqual(['1 unused stale', '3 const ready', '3 no-var ready', '3 quotes ready', '3 wrap ready']);
    await approve(repo.project, status(repo.project).plans[0]);
    expect(repo.read('src/a.txt')).toBe('\'new\'\nimport log\nconst a = CALL["x"]\nlog()\n');
    expect(repo.read('src/b.txt')).toBe('const b\n');
  });

  test('holds its fixes as unsafe when the scanner cannot be rerun', async () => {
    const repo = project({ 'src/a.txt': "one\ntwo\n'x'\nthree\n" });
    const token = await scan(repo);
    repo.write({ 'src/a.txt': "CRASH\n\none\ntwo\n'x'\nthree\n" });
    expect((await repo.remedy('approve', token)).status).toBe(2);
    expect(rows(repo)).toEqual(['5 quotes unsafe']);
  });
});

describe('--fixer', () => {
  const FILES = {
    'src/a.txt': '\ufeffé one\r\nkeep\r\none',
    'src/b.txt': 'one\n',
    'old.txt': 'old\n',
    'run.sh': 'true\n',
  };
  const REPLACE = `node -e "for (const f of process.argv.slice(1)) fs.writeFileSync(f, fs.readFileSync(f, 'utf8').replaceAll('one', 'var'))" {files:src/*}`;

  test('turns edits, new files, deletions and modes into one group, and scans what it wrote', async () => {
    const repo = project(FILES);
    const before = repo.snapshot();
    const token = await scan(repo, { fixers: [`${REPLACE}; mv old.txt new.txt; chmod +x run.sh`] });
    expect(repo.snapshot()).toEqual(before);
    await approve(repo.project, token, { paths: ['run.sh', 'src'] });
    expect(['src/a.txt', 'src/b.txt', 'new.txt'].map((file) => repo.read(file))).toEqual([
      '\ufeffé const\r\nkeep\r\nconst',
      'const\n',
      'old\n',
    ]);
    expect([fs.existsSync(repo.path('old.txt')), fs.statSync(repo.path('run.sh')).mode & 0o100]).toEqual([
      false,
      0o100,
    ]);
  });

  test('lands file by file with --independent, and is rerun for a file that changed', async () => {
    const repo = project(FILES);
    const started = await repo.remedy('run', '--fixer', REPLACE, '--independent', '--json');
    await approve(repo.project, started.json.plans[0], { paths: ['src/a.txt'] });
    expect(repo.read('src/b.txt')).toBe('one\n');
    repo.write({ 'src/b.txt': 'first\none\n' });
    expect((await repo.remedy('approve', status(repo.project).plans[0])).status).toBe(2);
    await approve(repo.project, status(repo.project).plans[0]);
    expect(repo.read('src/b.txt')).toBe('first\nvar\n');
  });

  test("offers nothing of a run that crashed, and takes a linter's that left findings", async () => {
    const repo = project(FILES);
    const crashed = await run(repo.project, { fixers: [`${REPLACE}; exit 1`] });
    expect(crashed).toMatchObject({ state: 'halted', plans: [], problems: [expect.stringContaining('half made')] });
    const unfinished = await run(repo.project, { fixers: [`${REPLACE}; echo '> eslint --fix .'; exit 1`] });
    expect(unfinished).toMatchObject({ outcomes: { ready: 2 }, coverage: [{ status: 'partial' }] });
  });
});

describe('a project with no settings', () => {
  function withLinter() {
    const manifest = '\ufeff{ "scripts": { "test": "grep -q const src/a.txt" } }';
    const repo = project({
      'package.json': manifest,
      'eslint.config.js': '',
      'src/a.txt': 'var a\n',
      '.gitignore': 'node_modules\n',
    });
    repo.write({ 'node_modules/.bin/eslint': `#!/bin/sh\nexec ${SCAN}\n` });
    fs.chmodSync(repo.path('node_modules/.bin/eslint'), 0o755);
    return repo;
  }

  test('a bare run finds its linter and test script from any folder, names them and uses them', async () => {
    const repo = withLinter();
    const started = await repo.remedy('run', '-C', 'src', '--json');
    expect(started.stderr).toMatch(/Scanner: node_modules\/.bin\/eslint --format json \.\nGate: npm test/);
    expect((await repo.remedy('approve', started.json.plans[0])).stderr).toMatch(/`npm test` passed/);
    expect(repo.read('src/a.txt')).toBe('const a\n');
  });

  test('a bare run on a schedule finds them too', async () => {
    const repo = withLinter();
    const { outcomes, campaign } = await run(repo.project, { every: '30d' });
    await cancelSeries(repo.project, repo.project.ledger.campaigns.get(campaign).request.series);
    expect(outcomes).toEqual({ ready: 2 });
  });

  test('a bare run without any linter says what to do', async () => {
    expect(await new Repo().remedy('run')).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/no linter.*--scan/),
    });
  });

  test('init writes them to a config once', async () => {
    const repo = withLinter();
    expect((await repo.remedy('init')).status).toBe(0);
    expect(JSON.parse(repo.read('remedy.config.json'))).toEqual({
      scanners: ['node_modules/.bin/eslint --format json .'],
      gates: ['npm test'],
    });
    expect(await repo.remedy('init')).toMatchObject({ status: 2, stderr: expect.stringMatching(/exists already/) });
  });
});
