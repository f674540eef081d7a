import { expect, test } from 'vitest';
import { approve, list, run } from '../../src/index.ts';
import { ruffEntry } from '../support/planned.ts';
import { Repo } from '../support/repo.ts';
import { eslintReport } from '../support/reports.ts';

const fixEach = (repo, files) =>
  eslintReport(
    repo,
    files.map((file) => [file, 'old', 'new']),
  );
const outcomesOf = (repo) => Object.fromEntries(list(repo.project).map(({ path, outcome }) => [path, outcome]));

test('the plan marks uncommitted work, tests, manifests, linter settings and unlabelled safety', async () => {
  const files = ['src/latest.js', 'src/edited.js', 'src/a.test.js', 'app/package.json', 'eslint.config.mjs'];
  const repo = new Repo(Object.fromEntries([...files, 'notes.txt'].map((file) => [file, '"old"\n'])));
  repo.write({ 'src/edited.js': '"old" // mine\n' });
  const reports = [fixEach(repo, files), { path: 'notes.txt', old: 'old', new: 'new' }].map((report) =>
    repo.report(report),
  );
  const { stdout } = await repo.remedy('run', ...reports);
  const rows = (await repo.remedy('list', '--json')).json;
  expect(Object.fromEntries(rows.map(({ path, cautions }) => [path, cautions]))).toEqual({
    'src/latest.js': [],
    'src/edited.js': ['uncommitted'],
    'src/a.test.js': ['test'],
    'app/package.json': ['manifest'],
    'eslint.config.mjs': ['linter-settings'],
    'notes.txt': ['unlabelled'],
  });
  for (const file of files.slice(1)) expect(stdout).toContain(`1 fix in ${file}`);
  expect(stdout).toContain('Safety is unlabelled for 1 fix');
});

test('--changed keeps to what this branch changed, committed or not', async () => {
  const repo = new Repo({ base: 'old', later: 'old', committed: 'old', edited: 'old' });
  repo.git('switch', '-qc', 'topic');
  repo.write({ committed: 'old 2' });
  repo.commit();
  repo.git('switch', '-q', 'main');
  repo.write({ later: 'old 2' });
  repo.commit();
  repo.git('switch', '-q', 'topic');
  repo.write({ edited: 'old 2', untracked: 'old' });
  const report = repo.report(fixEach(repo, ['base', 'later', 'committed', 'edited', 'untracked']));
  await repo.remedy('run', report, '--changed');
  const expected = { base: 'excluded', later: 'excluded', committed: 'ready', edited: 'ready', untracked: 'ready' };
  expect(outcomesOf(repo)).toEqual(expected);
  await run(repo.project, { reports: [report], changedSince: 'HEAD' });
  expect(outcomesOf(repo)).toEqual({ ...expected, committed: 'excluded' });
  const plain = new Repo({}, { git: false });
  await expect(run(plain.project, { reports: [report], changed: true })).rejects.toThrow(/needs a git repository/);
});

test('a patch lands whole or not at all, unless it is independent', async () => {
  const repo = new Repo({ a: 'old\n', b: 'other\n' });
  const reports = [
    repo.report(['a', 'b'].map((file) => `--- ${file}\n+++ ${file}\n@@ -1 +1 @@\n-old\n+new\n`).join('')),
  ];
  expect((await run(repo.project, { reports })).plans).toEqual([]);
  expect(outcomesOf(repo)).toEqual({ a: 'deferred', b: 'stale' });
  await approve(repo.project, (await run(repo.project, { reports, independent: true })).plans[0]);
  expect([repo.read('a'), repo.read('b')]).toEqual(['new\n', 'other\n']);
});

test('unsafe fixes stay out until --unsafe or --id asks for them', async () => {
  const repo = new Repo({ a: 'a', b: 'b' });
  const reports = [
    repo.report(['a', 'b'].map((file) => ruffEntry(file, [[1, 1, 1, 2, 'X']], { applicability: 'unsafe' }))),
  ];
  expect((await run(repo.project, { reports })).outcomes).toEqual({ unsafe: 2 });
  await run(repo.project, { reports, ids: [list(repo.project)[1].findingId] });
  expect(outcomesOf(repo)).toEqual({ a: 'unsafe', b: 'ready' });
  expect((await run(repo.project, { reports, unsafe: true })).outcomes).toEqual({ ready: 2 });
});
