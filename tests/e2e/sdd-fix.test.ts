import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { runningEngine } from '../../src/engine/launcher.ts';
import { approve, cancel, list, reject, run, sddCheck, sddEdit, sddFix, sddStatus, wait } from '../../src/index.ts';
import { ownHome, Repo, until } from '../support/repo.ts';
import { header, index, row, specTree, ticketPath, tracker } from '../support/spec-tree.ts';

// It logs its brief, and can be held, or told by a finding's note to do its work badly.
const EXECUTOR = `
import fs from 'node:fs';
const [log, hold] = process.argv.slice(2);
const brief = JSON.parse(fs.readFileSync(0, 'utf8'));
fs.appendFileSync(log, JSON.stringify({ ...brief, cwd: process.cwd() }) + '\\n');
while (fs.existsSync(hold)) await new Promise((resolve) => setTimeout(resolve, 20));
const { note } = brief.findings[0];
if (note === 'crash') process.exit(7);
for (const file of brief.files) fs.writeFileSync(file, fs.readFileSync(file, 'utf8').replace('wrong', note === 'no fix' ? 'wrong!' : 'right'));
if (brief.findings[0].path === 'src/total.mjs') fs.writeFileSync('src/' + brief.task + '.mjs', 'helper();\\n');
for (const { file } of brief.tests) {
  const name = file.match(/(\\w+)\\.test/)[1];
  fs.appendFileSync(file, note === 'empty test' ? '// nothing\\n' : 'if (' + name + "() !== 'right') process.exit(1);\\n");
}
`;

function prepare(files = {}, options = {}) {
  const repo = new Repo({ ...specTree(), ...files }, options);
  const [log, hold] = ['log', 'hold'].map((name) => path.join(repo.outside, name));
  const executor = `node ${repo.report(EXECUTOR, 'executor.mjs')} ${log} ${hold}`;
  const briefs = () => (fs.existsSync(log) ? fs.readFileSync(log, 'utf8').trim().split('\n').map(JSON.parse) : []);
  const fix = (comments, more = { executor, regressionTest: 'node {files}' }) =>
    sddFix(repo.project, { findings: [repo.report(comments)], ...more });
  return { repo, executor, hold, briefs, fix };
}

async function approveAll(repo, summary) {
  while (summary.plans.length) summary = await approve(repo.project, summary.plans[0]);
  return sddStatus(repo.project);
}

const actions = ({ lines }) => lines.map(({ action, tasks }) => [action, ...tasks].join(' '));

describe('sdd fix', () => {
  it('goes from review comments to a passing check, through a worker that is killed', async () => {
    const { repo, executor, hold, briefs } = prepare({ 'README.md': '# Shpo\n' }, { home: ownHome() });
    const comments = [
      '- `src/total.mjs:4` total is wrong',
      '- src/price.mjs:4 — price is wrong',
      '  - Cause: no scenario covers it',
      '  - Spec: A price is never wrong.',
      '- README.md:1 typo\n  ```suggestion\n  # Shop\n  ```',
    ].join('\n');
    const before = repo.snapshot();
    const planned = await repo.remedy(
      'sdd',
      'fix',
      repo.report(comments),
      '--executor',
      executor,
      '--test',
      'node {files}',
    );
    expect(planned.status).toBe(3);
    for (const text of [
      'Root cause',
      'no scenario covers it',
      '(not given)',
      'Direct fixes (1)',
      'Spec improvements (1)',
      'Task reopens (2)',
      'TSK-01, then TSK-02',
    ])
      expect(planned.stdout).toContain(text);
    expect([repo.snapshot(), briefs()]).toEqual([before, []]);

    fs.writeFileSync(hold, '');
    const approving = repo.start(['approve', sddStatus(repo.project).plans[0]]);
    await until(() => briefs().length);
    approving.child.kill('SIGKILL');
    process.kill((await runningEngine(repo.home)).pid, 'SIGKILL');
    await until(async () => !(await runningEngine(repo.home)));
    fs.rmSync(hold);
    expect(repo.read('tasks/README.md')).toBe(index(3, '1/3'));
    expect(repo.read('README.md')).toBe('# Shop\n');
    expect(repo.read('specs/shop/cart/cart.spec.md')).toMatch(
      /- A price is never wrong\. \(F-02 of [\d-]+ in `src\/price.mjs`, `finding:\w+`\)/,
    );

    const resumed = await wait(repo.project);
    expect(resumed.plans).toEqual([expect.stringContaining('-TSK-01@')]);
    expect(repo.read('src/price.mjs')).toContain('wrong');
    const ended = await approveAll(repo, resumed);
    expect(ended).toMatchObject({ state: 'done', problems: [], tasks: [{ state: 'done' }, { state: 'done' }] });
    expect(briefs().map(({ task }) => task)).toEqual(['TSK-01', 'TSK-01', 'TSK-02']);
    expect(briefs()[0]).toMatchObject({ skipAudit: true, round: 2, phases: ['P3', 'P4'], files: ['src/price.mjs'] });
    expect(briefs()[0].cwd).not.toBe(repo.root);
    expect(repo.read('src/total.mjs')).toContain('right');
    expect(repo.read('src/TSK-02.mjs')).toBe(`${header('TSK-02', 'TSK-02.mjs')}helper();\n`);
    expect(repo.read('tasks/README.md')).toBe(index(3, '3/3'));
    expect(repo.read('tasks/shop/README.md')).toBe(
      tracker(...[1, 2].map((n) => row(n).replace('| 0 |', '| 1 |')), row(3)),
    );
    expect(repo.read(ticketPath(1))).toMatch(
      /Status:\*\* \[x\] DONE.*\| P4 +\| test \| P3 +\| \[x\].*#### Round close/s,
    );
    expect(await repo.remedy('sdd', 'check')).toMatchObject({
      status: 0,
      stdout: expect.stringContaining('CLEAN: 0 errors and 0 warnings'),
    });
  }, 120_000);

  it('lands no work whose test is not red and then green, holds its dependants, and tries again', async () => {
    const { repo, briefs, fix } = prepare();
    const comments = ['price.mjs:4 a\n  Note: empty test', 'total.mjs:4 b', 'label.mjs:4 c\n  Note: no fix'];
    const ended = await approveAll(repo, await fix(comments.map((comment) => `- src/${comment}`).join('\n')));
    expect(ended).toMatchObject({ state: 'halted', halt: 'H_VERIFY_FAIL' });
    expect(ended.tasks.map(({ reason }) => reason)).toEqual([
      expect.stringContaining('passes without the fix'),
      expect.stringContaining('it waits for TSK-01'),
      expect.stringContaining('exited 1 with the fix'),
    ]);
    expect(
      briefs()
        .map(({ task }) => task)
        .sort(),
    ).toEqual(['TSK-01', 'TSK-03']);
    expect(repo.git('status', '--porcelain', 'src')).toBe('');
    expect(ended.lines.map(({ outcome }) => outcome)).toEqual(['deferred', 'deferred', 'deferred']);

    await sddFix(repo.project, { again: true });
    const edited = await sddEdit(repo.project, { 1: { note: 'take care' }, 2: { drop: true }, 3: { note: 'crash' } });
    expect(edited.tasks.map(({ round, phases }) => [round, ...phases])).toEqual([
      [3, 'P5', 'P6'],
      [3, 'P5', 'P6'],
    ]);
    expect((await approveAll(repo, edited)).tasks).toMatchObject([
      { state: 'done' },
      { reason: 'the executor exited 7' },
    ]);
    expect(repo.read('src/price.mjs')).toContain('right');
    expect(repo.read(ticketPath(1))).toMatch(/Status:\*\* \[x\] DONE.*\| P3 +\| fix +\| — +\| \[x\]/s);
  }, 120_000);

  it("confirms a second owner's test on the code before the first one's fix, and a mended test by passing", async () => {
    const { repo, briefs, fix } = prepare({
      'src/price.mjs': `${header('TSK-01, TSK-03')}export const price = () => 'wrong';\n`,
      'src/total.mjs': `${header('TSK-02')}export const total = () => 'right';\n`,
    });
    const ended = await approveAll(
      repo,
      await fix('- src/price.mjs:4 a\n- src/__tests__/total.test.mjs asserts nothing'),
    );
    expect(ended).toMatchObject({ state: 'done', tasks: Array(3).fill({ state: 'done' }) });
    expect(briefs().find(({ task }) => task === 'TSK-03').findings[0].fixedBy).toEqual(['TSK-01']);
    expect(repo.read(ticketPath(3))).toContain('price.test.mjs` → fail without P3, pass with it');
    expect(repo.read(ticketPath(2))).toContain('total.test.mjs` → pass exit=0');
  }, 120_000);

  it('classifies by owner, asks where the rules leave a choice, and takes the answers', async () => {
    const { repo, fix } = prepare({
      'src/shared.mjs': `${header('TSK-01, TSK-03')}export const a = 1;\n`,
      'src/rate.py': '# @tasks: TSK-02\n',
      'src/bare.mjs': "export const b = '@tasks: TSK-02';\n",
    });
    const audit = [
      '@audit task=TSK-02 round=1 status=FAIL',
      'F-01 | sev=M | type=COMPLETENESS_GAP | loc=src/shared.mjs:4 | route=code-fix | act=handle a | b',
      'F-02 | sev=M | type=COMPLETENESS_GAP | loc=src/bare.mjs:1 | route=code-fix | act=b is wrong',
      'F-03 | sev=m | type=RULES_COMPLIANCE_VIOLATION | loc=src/bare.mjs | route=code-fix | act=add the @tasks header',
      'F-04 | sev=m | type=INSIGHT_BACKFLOW | loc=specs/shop/cart/cart.spec.md:5 | route=spec-edit | act=list total',
      'F-05 | sev=M | loc=src/rate.py:1 | route=code-fix | the rate is wrong',
      'F-06 | sev=M | loc=src/price.mjs:4 | route=code-fix | act=round it',
      '~applied | src/price.mjs | rounded',
      'F-07 | sev=M | type=BDD_COVERAGE_MISMATCH | loc=— | route=ticket-reopen | act=a scenario has no test',
    ].join('\r\n');
    const reply = JSON.stringify({ findings: [{ label: 'F-01', cause: 'the contract is silent' }] });
    const first = await fix(audit, { interpreter: `cat ${repo.report(reply)}` });
    expect(actions(first)).toEqual([
      'reopen TSK-01 TSK-03',
      'ask',
      'direct',
      'ask',
      'reopen TSK-02',
      'drop',
      'reopen TSK-02',
    ]);
    expect(first.tasks.map(({ tests }) => tests[0].file)).toEqual(
      ['shared.test.mjs', 'test_rate.py', 'shared.test.mjs'].map((name) => `src/__tests__/${name}`),
    );
    expect(first.lines.map(({ cause }) => cause)).toEqual(['the contract is silent', ...Array(6).fill(undefined)]);
    expect(first.batches).toEqual([['TSK-01'], ['TSK-03'], ['TSK-02']]);

    const edited = await sddEdit(repo.project, {
      'F-02': { tasks: ['TSK-2'] },
      4: { spec: 'Entity: total | Function | The sum' },
      7: { drop: true },
    });
    expect(actions(edited)).toEqual([
      'reopen TSK-01 TSK-03',
      'reopen TSK-02',
      'direct',
      'spec',
      'reopen TSK-02',
      'drop',
      'drop',
    ]);
    expect((await approve(repo.project, first.plans[0])).result).toBe('refused');
    const ended = await approveAll(repo, edited);
    expect(ended).toMatchObject({ state: 'done', tasks: Array(3).fill({ state: 'reopened' }) });
    expect(repo.read('src/bare.mjs')).toMatch(
      /^\/\/ @file: bare.mjs\n\/\/ @consumers: N\/A\n\/\/ @tasks: N\/A\nexport/,
    );
    expect(repo.read('specs/shop/cart/cart.spec.md')).toMatch(/\n\| `total` \| Function \| The sum \(F-04 of /);
    expect(repo.read('tasks/README.md')).toBe(index(3, '0/3'));
  });

  it("mends the check's own findings, and fails only on what it introduced or set out to fix", async () => {
    const { repo, fix } = prepare({
      'tasks/shop/README.md': tracker(row(1, '`[ ]` TODO')),
      'tasks/README.md': index(1, '0/1'),
      'src/old.mjs': header('TSK-99'),
    });
    const checked = await repo.remedy('sdd', 'check', '--json');
    expect(checked.status).toBe(1);
    const planned = await fix(checked.stdout, {});
    expect(actions(planned)).toEqual(['ask', 'direct', 'direct', 'direct', 'direct']);
    expect(await approveAll(repo, planned)).toMatchObject({ state: 'done', finalCheck: { returned: [], legacy: 1 } });
    expect(sddCheck(repo.project).findings.map(({ rule }) => rule)).toEqual(['sdd/orphan-task']);
  });

  it('halts with no findings, and when the plan is not agreed to', async () => {
    const { repo, fix } = prepare();
    const empty = await repo.remedy('sdd', 'fix', repo.report('- [x] src/price.mjs:4 resolved'), '--json');
    expect([empty.status, empty.json.halt]).toEqual([1, 'H_NO_FINDINGS']);
    await fix('- src/price.mjs:4 wrong');
    await cancel(repo.project);
    expect(sddStatus(repo.project).halt).toBe('H_NO_AGREE');
    const { lines } = await fix('- src/price.mjs:4 wrong');
    await reject(repo.project, { ids: [lines[0].findingId], reason: 'not-a-divergence' });
    await wait(repo.project);
    expect(sddStatus(repo.project).halt).toBe('H_NO_AGREE');
    expect(actions(await fix('- src/price.mjs:4 wrong'))).toEqual(['drop']);
    await expect(fix('- src/price.mjs:4 wrong', { executor: 'true' })).rejects.toThrow('--test');
    expect(repo.git('status', '--porcelain')).toBe('');
  });

  it('vetoes any fix that breaks the tree, and passes over old faults', async () => {
    const { repo } = prepare({ 'src/old.mjs': `${header('TSK-99')}let a;\n` });
    const fixes = [
      { path: ticketPath(1), old: '**Status:** [x] DONE', new: '**Status:** [ ] TODO', message: 'reopen by hand' },
      { path: 'src/old.mjs', old: 'let a;', new: 'let b;', message: 'rename' },
    ];
    const { plans } = await run(repo.project, { reports: [repo.report(fixes)], independent: true });
    await approve(repo.project, plans[0]);
    expect(list(repo.project)).toMatchObject([
      { outcome: 'applied' },
      { outcome: 'vetoed', reason: expect.stringContaining('sdd/') },
    ]);
  });
});
