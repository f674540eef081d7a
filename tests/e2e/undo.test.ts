import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { approve, decisions, history, list, run, status, undo, wait } from '../../src/index.ts';
import { Repo } from '../support/repo.ts';
import { eslintReport } from '../support/reports.ts';

const FILES = { 'a.js': "// a\nvar a = 'x';\nunused();\nvar b = 2;\n// end\n", 'lib/b.js': 'var c = 3\r\n' };
const FIXES = [
  ['a.js', 'var', 'const', { rule: 'no-var' }],
  ['a.js', "'x'", '"é😀"', { rule: 'quotes' }],
  ['a.js', 'unused();\n', '', { rule: 'unused' }],
  ['lib/b.js', 'var', 'let', { rule: 'no-var' }],
];

const plan = async (repo, fixes, options) =>
  (await run(repo.project, { reports: [repo.report(eslintReport(repo, fixes))], ...options })).plans[0];

async function landed(options) {
  const repo = new Repo(FILES);
  const before = repo.snapshot();
  await approve(repo.project, await plan(repo, FIXES, options));
  return { repo, before };
}

describe('undo', () => {
  test('takes back what landed through a signed approval and the workflow, and keeps later unrelated edits', async () => {
    // This gate demands the fixes, so it must not judge their undoing.
    const { repo } = await landed({ gates: ['grep -q const a.js'] });
    expect((await wait(repo.project)).verification.claims).toHaveLength(1);
    repo.write({ 'a.js': `// new\n${repo.read('a.js')}later();\n`, 'c.js': 'mine\n' });
    repo.commit();
    const { status: exit, json, stderr } = await repo.remedy('undo', '--json');

    expect([exit, json.outcomes]).toEqual([0, { undone: 4 }]);
    expect(['a.js', 'lib/b.js', 'c.js'].map((file) => repo.read(file))).toEqual([
      `// new\n${FILES['a.js']}later();\n`,
      FILES['lib/b.js'],
      'mine\n',
    ]);
    expect(list(repo.project)[0]).toMatchObject({ outcome: 'undone', reason: expect.stringContaining(json.undo) });
    expect(decisions(repo.project).at(-1)).toMatchObject({ type: 'approval', plan: json.undo });
    expect([json.verification, stderr]).toEqual([undefined, expect.not.stringContaining('Verified')]);
    expect(JSON.stringify(await history(repo.project, json.undo))).toMatch(/stageFiles.*swapFiles/);
    const again = await repo.remedy('undo');
    expect([again.status, again.stderr]).toEqual([2, expect.stringContaining('nothing to undo')]);
  });

  test('takes back a selection, then the rest, across landings that changed one line', async () => {
    const repo = new Repo(FILES);
    const before = repo.snapshot();
    const first = await approve(repo.project, await plan(repo, FIXES), { rules: ['no-var'] });
    await approve(repo.project, first.plans[0]);
    expect(await undo(repo.project, { rules: ['no-var'], paths: ['a.js'] })).toMatchObject({
      result: 'landed',
      outcomes: { undone: 1, applied: 3 },
    });
    expect(repo.read('a.js')).toBe('// a\nvar a = "é😀";\nvar b = 2;\n// end\n');
    expect((await undo(repo.project)).outcomes).toEqual({ undone: 4 });
    expect(repo.snapshot()).toEqual(before);
  });

  test('leaves a fix whose text someone has changed, says so and exits 1', async () => {
    const { repo } = await landed();
    repo.write({ 'lib/b.js': 'let c = 4\r\n' });
    const { status: exit, stdout } = await repo.remedy('undo');
    expect([exit, stdout]).toEqual([1, expect.stringMatching(/lib\/b.js:1 no-var: .*has changed/)]);
    expect([repo.read('a.js'), repo.read('lib/b.js')]).toEqual([FILES['a.js'], 'let c = 4\r\n']);
    expect(status(repo.project).outcomes).toEqual({ undone: 3, applied: 1 });
  });

  test('with --plan writes nothing until it is approved, and a gate that fails keeps the fixes', async () => {
    const { repo, before } = await landed();
    const fixed = repo.snapshot();
    expect((await undo(repo.project, { gates: ['false'] })).result).toBe('incomplete');
    await repo.remedy('cancel');
    const { status: exit, json } = await repo.remedy('undo', '--plan', '--json');
    expect([exit, repo.snapshot()]).toEqual([3, fixed]);
    await approve(repo.project, json.plans[0]);
    expect([repo.snapshot(), status(repo.project).outcomes]).toEqual([before, { undone: 4 }]);
  });

  test('brings back a fault that the fix had mended, whatever the checks would say', async () => {
    const checks = [`! grep -Hn ,, a.json`];
    const repo = new Repo({ 'a.json': '[1,, 2]\n', 'remedy.config.json': JSON.stringify({ checks, gates: checks }) });
    await approve(repo.project, await plan(repo, [['a.json', ',,', ',']], { checks: [] }));
    expect((await undo(repo.project)).result).toBe('landed');
    expect(repo.read('a.json')).toBe('[1,, 2]\n');
  });

  test('takes back creation, deletion, renaming and a change of mode', async () => {
    const repo = new Repo({
      'old.txt': 'one\ntwo\nthree\nfour\nfive\n',
      'gone/run.sh': 'exit 0\n',
      'tool.sh': 'true\n',
    });
    fs.chmodSync(repo.path('gone/run.sh'), 0o755);
    repo.commit();
    const before = repo.snapshot();
    repo.git('mv', 'old.txt', 'new.txt');
    repo.git('rm', '-q', 'gone/run.sh');
    repo.write({ 'new.txt': 'one\n2\nthree\nfour\nfive\n', 'made/here.txt': 'hello\n' });
    fs.chmodSync(repo.path('tool.sh'), 0o755);
    repo.git('add', '-A');
    const patch = repo.report(repo.git('diff', '--cached', '-M'), 'change.patch');
    repo.git('reset', '-q', '--hard');
    await approve(repo.project, (await run(repo.project, { reports: [patch] })).plans[0]);
    fs.appendFileSync(repo.path('new.txt'), 'six\n');

    expect((await undo(repo.project)).result).toBe('landed');
    expect(repo.snapshot()).toEqual({ ...before, 'old.txt': `${before['old.txt']}six\n` });
    expect(fs.existsSync(repo.path('made'))).toBe(false);
  });
});
