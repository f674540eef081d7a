import { expect, test } from 'vitest';
import { approve, changesSince, diff, history, list, run, show, wait } from '../../src/index.ts';
import { Repo } from '../support/repo.ts';
import { eslintReport } from '../support/reports.ts';

const TEXT = 'function f() {\n  var a = 1;\n}\nfunction g() {\n  var b = 2;\n}\n';
const NAMES = ['same.js', 'shifted.js', 'changed.js', 'doubled.js'];
const fixOf = (file) => [file, 'var b', 'let b', { rule: 'no-var' }];
const start = (repo, fixes) => run(repo.project, { reports: [repo.report(eslintReport(repo, fixes))] });
const byPath = (rows) => Object.fromEntries(rows.map(({ path, outcome, line }) => [path, `${outcome} ${line}`]));

async function drifted() {
  const repo = new Repo(Object.fromEntries(NAMES.map((name) => [name, TEXT])));
  const { campaign, plans } = await start(repo, NAMES.map(fixOf));
  repo.write({
    'shifted.js': `// one\n// two\n${TEXT}`,
    'changed.js': TEXT.replace('b = 2', 'b = 3'),
    'doubled.js': TEXT.replace('  var b = 2;\n', '  var b = 2;\n  var b = 2;\n'),
  });
  repo.commit();
  return { repo, campaign, seen: plans[0] };
}

test('shifted regions move, changed and ambiguous ones go stale, and the person sees only that', async () => {
  const { repo, seen } = await drifted();
  const before = repo.snapshot();
  const refused = await repo.remedy('approve', seen);
  expect([refused.status, repo.snapshot()]).toEqual([2, before]);
  // Only its linter can say that a moved fix is still right, so it waits for --unsafe.
  const differences = { 'shifted.js': 'unsafe 7', 'changed.js': 'stale 5', 'doubled.js': 'stale 5' };
  expect(byPath(list(repo.project))).toEqual({ 'same.js': 'ready 5', ...differences });

  const command = /remedy (diff \S+ --since \S+)/.exec(refused.stderr)[1].split(' ');
  const { stdout } = await repo.remedy(...command);
  expect(stdout).toMatch(/2 fixes left the plan.*1 fix changed.*unsafe +shifted\.js:7/s);
  expect(stdout).not.toMatch(/same\.js|let b/);
  const { changed, left } = changesSince(repo.project, command[1], seen);
  expect(byPath([...changed, ...left])).toEqual(differences);

  await approve(repo.project, command[1], { unsafe: true });
  const fixed = TEXT.replace('var b', 'let b');
  expect([repo.read('same.js'), repo.read('shifted.js')]).toEqual([fixed, `// one\n// two\n${fixed}`]);
  expect(repo.read('doubled.js')).not.toContain('let');
});

test('a fix that moved with the lines around it is counted, and one among other lines is shown again', async () => {
  const repo = new Repo({ far: TEXT, near: TEXT });
  const reports = [repo.report(['far', 'near'].map((path) => ({ path, old: 'var b', new: 'let b' })))];
  const [seen] = (await run(repo.project, { reports })).plans;
  repo.write({ far: `// one\n${TEXT}`, near: TEXT.replace('g() {', 'g(b) {') });
  const changes = changesSince(repo.project, (await wait(repo.project)).plans[0], seen);
  expect(changes).toMatchObject({ shifted: 1, left: [], changed: [{ path: 'near', outcome: 'ready' }] });
  expect(changes.diff.match(/^\+.*/gm)).toEqual(['+++ b/near', '+  let b = 2;']);
});

test('an edit that is taken back leaves its fixes ready again', async () => {
  const repo = new Repo({ 'a.js': TEXT });
  await start(repo, [fixOf('a.js')]);
  repo.write({ 'a.js': `// one\n${TEXT}` });
  expect((await wait(repo.project)).outcomes).toEqual({ unsafe: 1 });
  repo.write({ 'a.js': TEXT });
  const { plans } = await wait(repo.project);
  expect(byPath(list(repo.project))).toEqual({ 'a.js': 'ready 5' });
  await approve(repo.project, plans[0]);
  expect(repo.read('a.js')).toBe(TEXT.replace('var b', 'let b'));
});

test('a fresh scan supersedes the stale remediations that it reports again', async () => {
  const { repo, campaign } = await drifted();
  await wait(repo.project);
  const stale = list(repo.project, { outcomes: ['stale'] });
  await start(repo, [fixOf('changed.js')]);
  expect(stale.map(({ remediationId }) => show(repo.project, remediationId).record.status)).toEqual([
    'superseded',
    'stale',
  ]);
  expect((await history(repo.project, campaign)).map(({ type }) => type)).toContain('superseded');
});

test('unrelated edits and commits cost a revalidation record and no new review', async () => {
  const repo = new Repo({ 'a.js': TEXT });
  const { plans } = await start(repo, [fixOf('a.js')]);
  repo.write({ 'other.js': 'new\n' });
  repo.commit();
  expect((await approve(repo.project, plans[0])).result).toBe('landed');
  expect(show(repo.project, list(repo.project)[0].remediationId).record.revalidation.toRevision).toBe(
    repo.git('rev-parse', 'HEAD').trim(),
  );
});

test("a twin that comes to lie at a fix's old offset does not get the fix", async () => {
  const repo = new Repo({ 'a.js': 'function g() {\n  var b = 2;\n}\n' });
  await start(repo, [fixOf('a.js')]);
  repo.write({ 'a.js': `function h() {\n  var b = 2;\n}\n${repo.read('a.js')}` });
  expect((await wait(repo.project)).outcomes).toEqual({ stale: 1 });
});

test('after a partial approval the rest is rebound through the position map, also among identical lines', async () => {
  const repo = new Repo({ 'a.js': "var a = 'x';\n".repeat(3) });
  const fixes = [0, 1, 2].map((nth) => ['a.js', 'var', '// note\nvar', { rule: 'no-var', nth }]);
  const { plans } = await start(repo, [...fixes, ['a.js', "'x'", '"x"', { rule: 'quotes', nth: 1 }]]);
  const first = await approve(repo.project, plans[0], { rules: ['no-var'] });
  expect(list(repo.project, { rules: ['quotes'] })).toMatchObject([{ outcome: 'ready', line: 4 }]);
  expect(diff(repo.project, first.plans[0])).toContain('+var a = "x";');
  await approve(repo.project, first.plans[0]);
  expect(repo.read('a.js')).toBe(["'x'", '"x"', "'x'"].map((text) => `// note\nvar a = ${text};\n`).join(''));
});
