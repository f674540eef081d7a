import { spawnSync } from 'node:child_process';
import { hash } from 'node:crypto';
import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { approve, list, run } from '../../src/index.ts';
import { columns, ruffEntry, rustDiagnostic, rustSpan, sarifLog, sarifResult } from '../support/planned.ts';
import { BIN, Repo } from '../support/repo.ts';
import { eslintReport } from '../support/reports.ts';

const TEXT = 'first\nlet old = 1;\nlast\n';
const FIXED = 'first\nlet new = 1;\nlast\n';
const HEADER = '// header\n';
const REGION = columns(2, 5, 8);

/** Dates the files after any report, as an edit or a checkout does. */
function touch(repo, ...files) {
  const later = new Date(Date.now() + 3_600_000);
  for (const file of files) fs.utimesSync(repo.path(file), later, later);
}

function edit(repo, files) {
  repo.write(files);
  touch(repo, ...Object.keys(files));
}

async function plan(repo, reports, options = {}) {
  const summary = await run(repo.project, { reports, ...options });
  const rows = list(repo.project, { campaign: summary.campaign });
  const byPath = Object.fromEntries(rows.map((row) => [row.path, row]));
  const outcomes = Object.fromEntries(rows.map(({ path, outcome }) => [path, outcome]));
  return {
    ...summary,
    rows,
    byPath,
    outcomes,
    land: (selection) => approve(repo.project, summary.plans[0], selection),
  };
}

const bare = (file) => [ruffEntry(file, [[2, 5, 2, 8, 'new']])];

/** One report of each kind of proof, about the file of that name. */
function proofs(repo) {
  const artifacts = [{ location: { uri: 'hash' }, hashes: { 'sha-256': hash('sha256', TEXT) } }];
  const span = rustSpan('lines', TEXT, 'old', 'new');
  return [
    eslintReport(repo, [['source', 'old', 'new']]),
    sarifLog([sarifResult('hash', REGION, 'new')], { artifacts }),
    sarifLog([sarifResult('snippet', { ...REGION, snippet: { text: 'old' } }, 'new')]),
    rustDiagnostic(span, [span]),
    '--- a/context\n+++ b/context\n@@ -1,3 +1,3 @@\n first\n-let old = 1;\n+let new = 1;\n last\n',
    bare('none'),
  ].map((report) => repo.report(report));
}
const PROVED = ['source', 'hash', 'snippet', 'lines', 'context'];
const FILES = [...PROVED, 'none'];
const each = (names, value) => Object.fromEntries(names.map((name) => [name, value]));

describe('proof', () => {
  test('embedded source, a hash, a snippet or diff context outweighs a later date; with none, the date condemns', async () => {
    const repo = new Repo(each(FILES, TEXT));
    const reports = proofs(repo);
    touch(repo, ...FILES);
    const { outcomes, byPath, land } = await plan(repo, reports);
    expect(outcomes).toEqual({ ...each(PROVED, 'ready'), none: 'stale' });
    expect(byPath.none.reason).toMatch(/modified after the report was written; make a new report.*--report-revision/);
    await land();
    expect(FILES.map((file) => repo.read(file))).toEqual([...PROVED.map(() => FIXED), TEXT]);
  });

  test('a file that is redirected to standard input keeps its date', () => {
    const repo = new Repo({ a: TEXT });
    const stdio = [fs.openSync(repo.report(bare('a'))), 'pipe', 'pipe'];
    edit(repo, { a: TEXT.replace('old', 'own') });
    const { stdout } = spawnSync(process.execPath, [BIN, 'run', '-', '--json'], {
      cwd: repo.root,
      env: repo.env,
      stdio,
    });
    expect(JSON.parse(stdout).outcomes).toEqual({ stale: 1 });
  });

  test('an earlier date proves nothing: the plan says which fixes are unproven', async () => {
    const repo = new Repo(each(FILES, TEXT));
    const { rows, notes } = await plan(repo, proofs(repo));
    expect(rows.filter(({ cautions }) => cautions.includes('unproven')).map(({ path }) => path)).toEqual(['none']);
    expect(notes).toContainEqual(expect.stringContaining('unproven for 1 fix in none'));
  });

  test.each(['later', 'earlier'])(
    "known old text is relocated in a changed file dated %s: a patch's fix is ready, a linter's is unsafe",
    async (date) => {
      const repo = new Repo(each(FILES, TEXT));
      const reports = proofs(repo).slice(0, -1);
      edit(repo, each(PROVED, HEADER + TEXT));
      if (date === 'earlier') for (const file of PROVED) fs.utimesSync(repo.path(file), 1, 1);
      const { outcomes, byPath } = await plan(repo, reports);
      expect(outcomes).toEqual({ ...each(['source', 'snippet', 'lines'], 'unsafe'), context: 'ready', hash: 'stale' });
      expect(byPath.lines).toMatchObject({ line: 3, reason: expect.stringContaining('has not confirmed') });
      await (await plan(repo, reports, { unsafe: true })).land();
      for (const file of ['source', 'snippet', 'lines', 'context']) expect(repo.read(file)).toBe(HEADER + FIXED);
    },
  );

  test('old text that has changed, or now occurs twice, is stale', async () => {
    for (const now of [TEXT.replace('old', 'own'), HEADER + TEXT + TEXT]) {
      const repo = new Repo(each(FILES, TEXT));
      const reports = proofs(repo);
      edit(repo, each(FILES, now));
      expect((await plan(repo, reports, { unsafe: true })).outcomes).toEqual(each(FILES, 'stale'));
    }
  });

  test('a snippet that is still in place does not vouch for a file that was edited below it', async () => {
    const repo = new Repo(each(FILES, TEXT));
    const [, , snippet] = proofs(repo);
    edit(repo, { snippet: `${TEXT}use(old)\n` });
    expect((await plan(repo, [snippet])).outcomes).toEqual({ snippet: 'unsafe' });
  });
});

describe('--report-revision', () => {
  test('gives the old text: an unchanged file is ready, and a changed one is relocated', async () => {
    const repo = new Repo(each(['same', 'moved'], TEXT));
    const report = repo.report([...bare('same'), ...bare('moved')]);
    edit(repo, { same: TEXT, moved: HEADER + TEXT });
    repo.commit();
    expect((await repo.remedy('run', report, '--report-revision', 'HEAD~1', '--json')).json.outcomes).toEqual({
      ready: 1,
      unsafe: 1,
    });
    const { rows, land } = await plan(repo, [report], { reportRevision: 'HEAD~1', unsafe: true });
    expect(rows.flatMap(({ cautions }) => cautions)).toEqual([]);
    await land();
    expect([repo.read('same'), repo.read('moved')]).toEqual([FIXED, HEADER + FIXED]);
    await expect(plan(repo, [report], { reportRevision: 'nowhere' })).rejects.toThrow(/nowhere is not a commit/);
  });

  test("a SARIF run's own revision can only condemn, since the scan may have seen uncommitted work", async () => {
    const repo = new Repo(each(['dirty', 'quoted', 'same', 'stashed'], TEXT));
    const revisionId = repo.git('rev-parse', 'HEAD').trim();
    repo.write(each(['dirty', 'quoted'], `a line\n${TEXT}`));
    const seen = columns(3, 1, 4);
    const results = [
      sarifResult('dirty', seen, 'var'),
      sarifResult('quoted', { ...seen, snippet: { text: 'let' } }, 'var'),
      sarifResult('same', REGION, 'new'),
      sarifResult('stashed', seen, 'var'),
    ];
    const report = repo.report(sarifLog(results, { versionControlProvenance: [{ revisionId }] }));
    touch(repo, 'stashed');
    const { outcomes, byPath, land } = await plan(repo, [report], { unsafe: true });
    expect(outcomes).toEqual({ dirty: 'stale', quoted: 'ready', same: 'ready', stashed: 'stale' });
    expect(byPath.dirty.reason).toContain(`--report-revision ${revisionId.slice(0, 12)}`);
    await land();
    expect([repo.read('quoted'), repo.read('same')]).toEqual([`a line\n${TEXT.replace('let', 'var')}`, FIXED]);
  });
});

test('offsets that disagree with lines and columns condemn every fix in their file, whatever its date', async () => {
  const crlf = `${'a {}\r\n'.repeat(9)}b { color: #ffffff }\r\n`;
  const repo = new Repo({ a: `x${TEXT}`, b: crlf, c: TEXT });
  const both = { ...REGION, byteOffset: 10, byteLength: 3 };
  const log = sarifLog([
    sarifResult('a', columns(1, 1, 2), 'F'),
    sarifResult('a', both, 'new'),
    sarifResult('c', both, 'new'),
  ]);
  const end = crlf.replaceAll('\r', '').indexOf(' }');
  const warning = {
    line: 10,
    column: 12,
    endLine: 10,
    endColumn: 19,
    text: 'm',
    fix: { range: [end - 3, end], text: '' },
  };
  const { rows } = await plan(repo, [repo.report(log), repo.report([{ source: 'b', warnings: [warning] }])]);
  expect(rows.map(({ path, outcome }) => `${path} ${outcome}`).sort()).toEqual([
    'a stale',
    'a stale',
    'b stale',
    'c ready',
  ]);
  expect(rows.find(({ path }) => path === 'b').reason).toContain('other line ends');
});

test('a report with no proof can be run again after Remedy has landed part of it, but not after an edit', async () => {
  const repo = new Repo({ a: 'one two\n', b: 'one two\n' });
  const entries = (file) => [
    ruffEntry(file, [[1, 1, 1, 4, '1']], { code: 'ONE' }),
    ruffEntry(file, [[1, 5, 1, 8, '2']], { code: 'TWO' }),
  ];
  const report = repo.report([...entries('a'), ...entries('b')]);
  await (await plan(repo, [report], { rules: ['ONE'] })).land();
  touch(repo, 'a');
  edit(repo, { b: 'x 1 two\n' });
  const { rows, land } = await plan(repo, [report]);
  expect(rows.map(({ outcome }) => outcome)).toEqual(['stale', 'ready', 'stale', 'stale']);
  await land();
  expect([repo.read('a'), repo.read('b')]).toEqual(['1 2\n', 'x 1 two\n']);
});
