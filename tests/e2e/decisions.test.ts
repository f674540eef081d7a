import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { canonicalJson } from '../../src/core/hash.ts';
import {
  approve,
  DecisionV1Schema,
  decisions,
  exportDecisions,
  held,
  importDecisions,
  list,
  reject,
  run,
  status,
  withdraw,
} from '../../src/index.ts';
import { signerLine } from '../../src/platform/identity/keys.ts';
import { ownHome, Repo } from '../support/repo.ts';
import { eslintReport } from '../support/reports.ts';

const block = (name, line = "var a = 'x';") => `function ${name}() {\n  ${line}\n}\n`;

/** Reports every `var` and every single-quoted x of a file, as a linter would. */
function lint(repo, file = 'a.js') {
  const all = (old, text, rule) =>
    repo
      .read(file)
      .split(old)
      .slice(1)
      .map((_, nth) => [file, old, text, { rule, nth }]);
  return [...all('var', 'let', 'no-var'), ...all("'x'", '"x"', 'quotes')];
}
const scan = (repo, fixes = lint(repo)) => run(repo.project, { reports: [repo.report(eslintReport(repo, fixes))] });
const vars = (repo) => list(repo.project, { rules: ['no-var'] });
const rescan = async (repo, text, file = 'a.js') => {
  if (text) repo.write({ [file]: text });
  await scan(repo, lint(repo, file));
  return vars(repo).map(({ outcome }) => outcome);
};

async function rejected(text, options) {
  const repo = new Repo({ 'a.js': text }, options);
  await scan(repo);
  const summary = await reject(repo.project, { ids: [vars(repo)[0].findingId], reason: 'out-of-scope' });
  return { repo, token: summary.plans[0] };
}

function cloneOf(origin, flags, options) {
  const clone = new Repo({}, { git: false, ...options });
  clone.git('clone', '-q', ...flags, `file://${origin.root}`, '.');
  return clone;
}

describe('a rejected finding', () => {
  test('stays suppressed across rescans, inserted lines and new commits, until its evidence changes', async () => {
    const { repo } = await rejected(block('f') + block('g', 'var b;'));
    expect(await rescan(repo)).toEqual(['rejected', 'ready']);
    repo.write({
      'a.js': `// new\n\nfunction f() {\n  first();\n      var a = 'x';\n  last();\n}\n${block('g', 'var b;')}`,
    });
    repo.commit();
    expect(await rescan(repo)).toEqual(['rejected', 'ready']);
    expect(await rescan(repo, block('f', 'var a = 2;'))).toEqual(['ready']);
  });

  test('leaves its identical twin, whichever of them comes or goes, and holds both where it cannot be told', async () => {
    const { repo } = await rejected(block('f') + block('g'));
    expect(vars(repo).map(({ outcome }) => outcome)).toEqual(['rejected', 'ready']);
    expect(await rescan(repo, block('e') + block('g') + block('f'))).toEqual(['ready', 'ready', 'rejected']);
    expect(await rescan(repo, block('f'))).toEqual(['rejected']);
    expect(await rescan(repo, block('g'))).toEqual(['ready']);
    const doubled = block('f', "var a = 'x';\n  var a = 'x';") + block('g');
    expect(await rescan(repo, doubled)).toEqual(['rejected', 'rejected', 'ready']);
  });

  test('stays suppressed in other clones, also shallow ones and CRLF checkouts', async () => {
    const { repo } = await rejected(block('f') + block('g'));
    repo.commit();
    expect(await rescan(cloneOf(repo, ['--depth', '1']))).toEqual(['rejected', 'ready']);
    const windows = cloneOf(repo, ['-c', 'core.autocrlf=true']);
    expect(windows.read('a.js')).toContain('\r\n');
    expect(await rescan(windows)).toEqual(['rejected', 'ready']);
    expect(await rescan(new Repo({ 'a.js': repo.read('a.js') }))).toEqual(['ready', 'ready']);
  });

  test("follows Remedy's own fixes to its line and its file's name, in campaigns that do not report it", async () => {
    const { repo } = await rejected(block('f') + block('g'));
    await approve(repo.project, (await scan(repo, lint(repo).slice(2))).plans[0]);
    expect(await rescan(repo)).toEqual(['rejected', 'ready']);

    const moved = repo.read('a.js').replace('var a = "x";', 'if (on) var a = "x";');
    repo.commit();
    repo.git('mv', 'a.js', 'b.js');
    repo.write({ 'b.js': moved });
    const patch = repo.report(repo.git('diff', 'HEAD', '-M20%'), 'move.patch');
    repo.git('reset', '-q', '--hard');
    await approve(repo.project, (await run(repo.project, { reports: [patch] })).plans[0]);
    expect(await rescan(repo, `// later\n${moved}`, 'b.js')).toEqual(['rejected', 'ready']);
    expect(held(repo.project)).toMatchObject([{ path: 'b.js' }]);
  });

  test('can be rejected after a fix has changed its line', async () => {
    const repo = new Repo({ 'a.js': block('f') + block('g') });
    await approve(repo.project, (await scan(repo)).plans[0], { rules: ['quotes'] });
    await reject(repo.project, { ids: [vars(repo)[1].findingId], reason: 'wrong-fix' });
    expect(await rescan(repo)).toEqual(['ready', 'rejected']);
  });
});

test('a rejected remediation leaves its finding open for another correction', async () => {
  const repo = new Repo({ 'a.js': block('f') });
  await scan(repo);
  const { plans } = await reject(repo.project, { ids: [vars(repo)[0].remediationId], reason: 'wrong-fix' });
  await approve(repo.project, plans[0]);
  expect(await rescan(repo)).toEqual(['rejected']);
  await approve(repo.project, (await scan(repo, [['a.js', 'var', 'const', { rule: 'no-var' }]])).plans[0]);
  expect(repo.read('a.js')).toBe(block('f', 'const a = "x";'));
});

test('a selection is rejected, listed and withdrawn, each under a signature', async () => {
  const repo = new Repo({ 'a.js': block('f') + block('g') });
  await scan(repo);
  const { json } = await repo.remedy('reject', '--rule', 'no-var', '--reason', 'not-a-divergence', '--json');
  expect(json.outcomes).toEqual({ ready: 2, rejected: 2 });
  expect((await repo.remedy('decisions')).stdout).toMatch(/rejected +no-var +a\.js:2 .*not-a-divergence \(test@/);

  // The id that the latest campaign shows will do, although the line has changed since the rejection.
  await approve(repo.project, json.plans[0]);
  await rescan(repo);
  expect((await repo.remedy('withdraw', vars(repo)[1].findingId)).status).toBe(0);
  expect(await rescan(repo)).toEqual(['rejected', 'ready']);
  expect((await repo.remedy('withdraw', vars(repo)[1].findingId)).status).toBe(2);
  const signed = (await repo.remedy('decisions', '--signed', '--json')).json;
  expect(signed.map(({ type }) => type)).toEqual(['rejection', 'approval', 'withdrawal']);
  for (const { signature } of signed) expect(signature).toContain('BEGIN SSH SIGNATURE');
});

test('code-should-change is recorded and opens nothing', async () => {
  const repo = new Repo({ 'a.js': 'var a;\n' });
  const { campaign } = await scan(repo);
  const state = () => [repo.snapshot(), repo.git('for-each-ref'), repo.git('status', '--porcelain')];
  const before = state();
  await reject(repo.project, { rules: ['no-var'], reason: 'code-should-change' });
  expect(held(repo.project)).toMatchObject([{ reason: 'code-should-change', by: 'test@example.invalid' }]);
  expect(status(repo.project)).toMatchObject({ campaign, state: 'done', plans: [] });
  expect(state()).toEqual(before);
});

test('decisions go to another home with their signatures, which are verified', async () => {
  const { repo, token } = await rejected(block('f') + block('g') + block('h'));
  const third = vars(repo)[2].findingId;
  const { plans } = await reject(repo.project, { ids: [third], reason: 'wrong-fix' });
  expect(plans).not.toContain(token);
  await approve(repo.project, plans[0], { rules: ['quotes'] });
  withdraw(repo.project, { ids: [third] });
  repo.commit();
  const text = (await repo.remedy('decisions', 'export')).stdout;
  const [record] = JSON.parse(text).decisions[0].records;
  expect(DecisionV1Schema.parse(record)).toMatchObject({ reason: 'out-of-scope', target: { kind: 'finding' } });

  const other = cloneOf(repo, ['--depth', '1'], { home: ownHome() });
  const untrusted = await other.remedy('decisions', 'import', repo.report(text));
  expect([untrusted.status, decisions(other.project)]).toEqual([2, []]);
  const signers = signerLine(repo.home, 'test@example.invalid');
  const first = (edit) => {
    const { decisions: all, ...rest } = JSON.parse(text);
    return { ...rest, trail: undefined, decisions: [JSON.parse(edit(JSON.stringify(all[0])))] };
  };
  const problemsOf = (target, exported) => importDecisions(target.project, exported, signers).problems.join();
  expect(
    problemsOf(
      other,
      first((entry) => entry.replaceAll('out-of-scope', 'wrong-fix')),
    ),
  ).toMatch(/signature/);
  expect(
    problemsOf(
      other,
      first((entry) => entry.replaceAll('no-var', 'quotes')),
    ),
  ).toMatch(/not the one that was signed/);
  expect(problemsOf(new Repo({}, { home: other.home }), first(String))).toMatch(/another repository/);
  expect(held(other.project)).toEqual([]);

  fs.writeFileSync(path.join(other.outside, 'signers'), signers);
  const saved = repo.report(Buffer.from(`\ufeff${canonicalJson(JSON.parse(text))}`, 'utf16le'));
  const trusted = await other.remedy('decisions', 'import', saved, '--signers', '../signers', '--json');
  expect(trusted.json).toEqual({ imported: 4, known: 0, problems: [] });
  expect(await rescan(other)).toEqual(['rejected', 'ready', 'ready']);
  expect(importDecisions(other.project, exportDecisions(repo.project), signers)).toMatchObject({
    imported: 0,
    known: 4,
  });
  expect(held(other.project)).toHaveLength(1);
});

test('a veto is remembered, also after another fix has changed its line, until it is forgotten', async () => {
  const repo = new Repo({ 'a.js': block('f') + block('g', 'var b;') });
  const runs = path.join(repo.outside, 'runs');
  const gates = [`echo >> ${runs}; grep -q 'var a' a.js`];
  const campaign = (fixes) => run(repo.project, { reports: [repo.report(eslintReport(repo, fixes))], gates });
  await approve(repo.project, (await campaign(lint(repo))).plans[0]);
  expect(repo.read('a.js')).toBe(block('f', 'var a = "x";') + block('g', 'let b;'));

  fs.rmSync(runs);
  repo.write({ 'a.js': block('e', 'var c;') + repo.read('a.js') });
  const next = await campaign(lint(repo));
  expect(vars(repo)).toMatchObject([
    { outcome: 'ready' },
    { outcome: 'vetoed', reason: expect.stringContaining('grep') },
  ]);
  expect((await approve(repo.project, next.plans[0])).result).toBe('landed');
  expect(fs.readFileSync(runs, 'utf8')).toBe('\n');

  const [veto] = (await repo.remedy('decisions', '--json')).json;
  expect(veto).toMatchObject({ outcome: 'vetoed', rule: 'no-var', path: 'a.js' });
  expect((await repo.remedy('withdraw', veto.id)).status).toBe(2);
  expect((await repo.remedy('forget', veto.id)).status).toBe(0);
  expect(await rescan(repo)).toEqual(['ready']);
});

test('a finding that only a later round reports stays rejected, before and after the other rounds land', async () => {
  const repo = new Repo({ 'a.txt': 'one two\n' });
  // `uno` is reported once `one` has been fixed, and `dos` changes its line again two rounds after that.
  const scanner = repo.report(
    `const source = require('fs').readFileSync('a.txt', 'utf8');
    const rules = [['one', 'uno'], ['uno', 'eins'], ['two', 'due'], ['due', 'dos'], ['dos', 'zwei']];
    const messages = rules.filter(([old]) => source.includes(old)).map(([old, text]) => {
      const at = source.indexOf(old);
      const place = { line: 1, column: at + 1, endLine: 1, endColumn: at + 4 };
      return { ruleId: old, severity: 1, message: old, ...place, fix: { range: [at, at + 3], text } };
    });
    console.log(JSON.stringify([{ filePath: require('path').resolve('a.txt'), source, messages }]));`,
    'scanner.cjs',
  );
  const campaign = () => run(repo.project, { scanners: [`node ${scanner}`] });
  await campaign();
  await reject(repo.project, { rules: ['uno'], reason: 'wrong-fix' });
  await approve(repo.project, (await campaign()).plans[0]);
  expect(repo.read('a.txt')).toBe('uno zwei\n');
  expect(await campaign()).toMatchObject({ plans: [], outcomes: { rejected: 1 } });
});
