import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import {
  approve,
  cancel,
  diff,
  FindingV1Schema,
  history,
  list,
  RemediationV1Schema,
  run,
  status,
} from '../../src/index.ts';
import { Repo, until } from '../support/repo.ts';
import { eslintReport } from '../support/reports.ts';

const FILES = { 'a.js': "var a = 'x';\nvar b = 2;\n", 'lib/b.js': 'var c = 3' };
const FIXES = [
  ['a.js', 'var', 'let', { rule: 'no-var' }],
  ['a.js', "'x'", '"é😀"', { rule: 'quotes' }],
  ['a.js', 'var', 'const', { rule: 'no-var', nth: 1 }],
  ['lib/b.js', 'var', 'let', { rule: 'no-var' }],
];

async function planned(...flags) {
  const repo = new Repo(FILES);
  const before = repo.snapshot();
  return { repo, before, token: await repo.plan(eslintReport(repo, FIXES), ...flags) };
}

describe('from a report to landed fixes', () => {
  test('run writes nothing and exits 3; approve lands exactly the patch that diff shows', async () => {
    const repo = new Repo(FILES);
    fs.chmodSync(repo.path('a.js'), 0o750);
    const before = repo.snapshot();
    const started = await repo.remedy('run', repo.report(eslintReport(repo, FIXES)));
    expect(started.status).toBe(3);
    expect(started.stdout).toMatch(/no-var +3\nquotes +1/);
    expect(repo.snapshot()).toEqual(before);

    const token = /remedy approve (\S+)/.exec(started.stdout)[1];
    const twin = new Repo(FILES);
    fs.chmodSync(twin.path('a.js'), 0o750);
    twin.git('apply', twin.report((await repo.remedy('diff', token)).stdout));
    const index = fs.readFileSync(repo.path('.git/index'));
    const approved = await repo.remedy('approve', token, '--json');

    expect(approved.status).toBe(0);
    expect(approved.json).toMatchObject({ state: 'done', plans: [], outcomes: { applied: 4 } });
    expect(repo.read('a.js')).toBe('let a = "é😀";\nconst b = 2;\n');
    expect(['a.js', 'lib/b.js'].map((file) => repo.read(file))).toEqual(
      ['a.js', 'lib/b.js'].map((file) => twin.read(file)),
    );
    expect(fs.statSync(repo.path('a.js')).mode & 0o777).toBe(0o750);
    expect(Object.keys(repo.snapshot())).toEqual(Object.keys(before));
    expect(fs.readFileSync(repo.path('.git/index'))).toEqual(index);
  });

  test('a report on standard input, in a plain folder', async () => {
    const repo = new Repo(FILES, { git: false });
    const { json } = await repo.start(['run', '-', '--json'], { input: JSON.stringify(eslintReport(repo, FIXES)) })
      .done;
    expect((await repo.remedy('approve', json.plans[0])).status).toBe(0);
    expect(repo.read('lib/b.js')).toBe('let c = 3');
  });

  test('a selection lands alone, and the rest waits under a new token', async () => {
    const { repo, token } = await planned();
    const first = await approve(repo.project, token, { rules: ['quotes'] });
    expect(first).toMatchObject({ result: 'landed', state: 'waiting', outcomes: { applied: 1, ready: 3 } });
    expect(repo.read('a.js')).toBe('var a = "é😀";\nvar b = 2;\n');
    expect(first.plans).not.toContain(token);

    const second = await approve(repo.project, first.plans[0], { paths: ['*.js'] });
    expect(repo.read('a.js')).toBe('let a = "é😀";\nconst b = 2;\n');
    expect(repo.read('lib/b.js')).toBe(FILES['lib/b.js']);
    const [last] = list(repo.project, { outcomes: ['ready'] });
    expect(await approve(repo.project, second.plans[0], { ids: [last.remediationId] })).toMatchObject({
      state: 'done',
    });
    expect(repo.read('lib/b.js')).toBe('let c = 3');
  });

  test('of two overlapping fixes the later is deferred, and suggestions stay out', async () => {
    const repo = new Repo({ 'a.js': 'one(two, three);\n' });
    const fixes = [
      ['a.js', 'two', '2'],
      ['a.js', 'one(two', 'uno(dos'],
      ['a.js', 'three', '3', { suggestion: true }],
      ['a.js', ';', null],
    ];
    const { plans } = await run(repo.project, { reports: [repo.report(eslintReport(repo, fixes))] });
    await approve(repo.project, plans[0]);
    expect(repo.read('a.js')).toBe('uno(dos, three);\n');
    const rows = list(repo.project);
    expect(rows.map(({ outcome }) => outcome)).toEqual(['applied', 'deferred', 'unsafe', 'no-fix']);
    expect(rows.map(({ reason }) => reason !== null)).toEqual([false, true, true, true]);
    expect((await history(repo.project)).map(({ summary }) => summary)).toContain(
      'Nothing in the plan is left to approve',
    );
  });

  test('show prints wire records, which another campaign can read back', async () => {
    const { repo, token } = await planned();
    const [, row] = (await repo.remedy('list', '--json')).json;
    expect(row).toMatchObject({ rule: 'quotes', path: 'a.js', line: 1, outcome: 'ready', reason: null });
    const finding = FindingV1Schema.parse((await repo.remedy('show', row.findingId, '--json')).json);
    const remediation = RemediationV1Schema.parse((await repo.remedy('show', row.remediationId, '--json')).json);
    expect(remediation).toMatchObject({
      findingId: finding.id,
      evidenceHash: finding.evidenceHash,
      status: 'proposed',
    });

    const other = new Repo({ 'a.js': `// moved\n${FILES['a.js']}` });
    const { edits, binding } = remediation;
    const unsound = [
      { ...remediation, findingId: 'twice', edits: [...edits, ...edits] },
      { ...remediation, findingId: 'rebound', binding: { ...binding, evidenceHash: '0'.repeat(64) } },
    ];
    await run(other.project, { reports: [other.report(unsound)] });
    const reasons = list(other.project).map(({ reason }) => reason);
    expect(reasons.sort()).toEqual([expect.stringContaining('other evidence'), expect.stringContaining('same range')]);
    await approve(other.project, await other.plan([finding, remediation]));
    expect(other.read('a.js')).toBe('// moved\nvar a = "é😀";\nvar b = 2;\n');
    expect(list(other.project)).toMatchObject([{ findingId: finding.id, remediationId: remediation.id }]);

    await approve(repo.project, token);
    const merged = RemediationV1Schema.parse((await repo.remedy('show', row.remediationId, '--json')).json);
    expect(merged).toMatchObject({ status: 'merged', approval: { by: 'test@example.invalid' } });
  });

  test('a rejected finding leaves the plan, and the next campaign does not offer it', async () => {
    const { repo, token } = await planned();
    const [{ findingId }] = list(repo.project, { rules: ['quotes'] });
    const rejected = await repo.remedy('reject', findingId, '--reason', 'out-of-scope', '--json');
    expect(rejected.json.outcomes).toEqual({ ready: 3, rejected: 1 });
    expect(diff(repo.project, rejected.json.plans[0])).not.toContain('😀');
    expect((await approve(repo.project, token)).result).toBe('refused');
    await repo.plan(eslintReport(repo, FIXES));
    expect(list(repo.project, { rules: ['quotes'] })).toMatchObject([{ findingId, outcome: 'rejected' }]);
  });
});

describe('tokens', () => {
  test('a wrong token writes nothing', async () => {
    const { repo, before, token } = await planned();
    for (const wrong of [`${token.slice(0, -1)}x`, token.split('@')[0], 'nonsense@123']) {
      expect((await repo.remedy('approve', wrong)).status).toBe(2);
    }
    expect(repo.snapshot()).toEqual(before);
  });

  test('after a bound file changes, the old token is refused with what changed and the new token', async () => {
    const { repo, token } = await planned();
    repo.write({ 'lib/b.js': 'let c = 4' });
    const before = repo.snapshot();
    const refused = await repo.remedy('approve', token, '--json');
    expect(refused.status).toBe(2);
    expect(refused.stderr).toContain('1 file changed (lib/b.js): 1 stale');
    expect(refused.stderr).toContain(refused.json.plans[0]);
    expect(repo.snapshot()).toEqual(before);
    expect((await approve(repo.project, token)).result).toBe('refused');
    expect((await approve(repo.project, refused.json.plans[0])).outcomes).toEqual({ applied: 3, stale: 1 });
  });

  test('changed settings void the token, and an unrelated commit does not', async () => {
    const { repo, before, token } = await planned();
    repo.write({ 'remedy.config.json': '{ "gates": ["true"] }' });
    const refused = await approve(repo.project, token);
    expect(refused.problems.join(' ')).toContain('The settings changed (gates)');
    expect(repo.snapshot()).toMatchObject(before);
    repo.commit();
    expect((await approve(repo.project, refused.plans[0])).result).toBe('landed');
    const events = (await repo.remedy('history', '--json')).json;
    expect(events.find(({ type }) => type === 'revalidated').data.toRevision).toBe(
      repo.git('rev-parse', 'HEAD').trim(),
    );
  });

  test('a token that has landed cannot land again', async () => {
    const { repo, before, token } = await planned();
    await approve(repo.project, token);
    repo.git('checkout', '.');
    expect((await repo.remedy('approve', token)).status).toBe(2);
    expect(repo.snapshot()).toEqual(before);
  });
});

describe('gates', () => {
  test('a gate sees the new bytes and the approving shell, less its credentials', async () => {
    const { repo, token } = await planned('--gate', 'grep -q const a.js && env > ../env');
    const env = { FROM_SHELL: 'approve', TEMPORAL_API_KEY: 'secret', SSH_AUTH_SOCK: '/agent' };
    expect((await repo.start(['approve', token], { env }).done).status).toBe(0);
    expect(repo.read('../env')).toContain('FROM_SHELL=approve');
    expect(repo.read('../env')).not.toMatch(/^(TEMPORAL_|REMEDY_|SSH_AUTH_SOCK)/m);
  });

  test('with a gate that always fails, the tree ends as it began', async () => {
    const { repo, before, token } = await planned('--gate', 'echo broken build; exit 7');
    const result = await repo.remedy('approve', token);
    expect(result.status).toBe(1);
    expect(result.stdout).toMatch(/exited 7[\s\S]*broken build/);
    expect(repo.snapshot()).toEqual(before);
    expect(status(repo.project).outcomes).toEqual({ ready: 4 });
  });

  test('a gate that hangs is ended at its timeout', async () => {
    const { repo, before, token } = await planned('--gate', 'sleep 600', '--timeout', '0.2');
    const result = await approve(repo.project, token);
    expect(result.problems[0]).toContain('timed out after 0.2 s');
    expect(repo.snapshot()).toEqual(before);
  });

  test('cancelling during a gate restores every file', async () => {
    const { repo, before, token } = await planned('--gate', 'touch ../started; sleep 600');
    const approving = approve(repo.project, token);
    await until(() => fs.existsSync(repo.path('../started')));
    expect(repo.read('lib/b.js')).toBe('let c = 3');
    expect((await repo.remedy('list')).stderr).toContain('A journal is open');
    expect((await cancel(repo.project)).state).toBe('cancelled');
    expect((await approving).result).toBe('cancelled');
    expect(repo.snapshot()).toEqual(before);
  });

  test('a rollback never overwrites what someone else wrote: it says so and names the saved original', async () => {
    const { repo, token } = await planned('--gate', 'echo "// mine" >> a.js; false');
    const result = await approve(repo.project, token);
    const saved = /rollback failed for a\.js.* saved as (\S+)/.exec(result.problems.join('\n'))[1];
    expect(fs.readFileSync(saved, 'utf8')).toBe(FILES['a.js']);
    expect(repo.read('a.js')).toContain('// mine');
    expect(repo.read('lib/b.js')).toBe(FILES['lib/b.js']);
    expect(result.result).toBe('incomplete');
  });
});
