import { describe, expect, test } from 'vitest';
import { builtInVetoes } from '../../src/findings/checks/built-in.ts';

/** Each fix is `[path, old, text, more]`. A path that `files` lacks is created. */
async function vetoes(files, fixes, baseline = 'delta') {
  const plan = {
    files: new Map(Object.entries(files).map(([path, text]) => [path, { bytes: Buffer.from(text), mode: 0o644 }])),
    fixes: fixes.map(([path, old, text, more], n) => {
      const start = Buffer.from(files[path] ?? '').indexOf(old);
      const operations = path in files ? undefined : [{ kind: 'create', path }];
      return { n, edits: [{ path, start, end: start + Buffer.byteLength(old), text }], operations, ...more };
    }),
  };
  const result = await builtInVetoes(plan, new Set(fixes.keys()), baseline);
  return result.vetoes.sort((a, b) => a.n - b.n);
}
const vetoed = async (...args) => (await vetoes(...args)).map(({ n }) => n);

// In parts, so that no scanner takes this file for a leak.
const TOKEN = ['ghp', 'a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8'].join('_');

describe('syntax', () => {
  test.each([
    ['a.js', 'f(ONE);\ng(TWO);\n', '('],
    ['a.mjs', 'import a from "ONE";\nlet TWO;\n', 'a'],
    ['a.cjs', 'with (ONE) {}\nreturn TWO;\n', ')'],
    ['jsx.js', 'const a = <ONE />;\nconst b = <i>{TWO}</i>;\n', '}'],
    ['a.ts', '@dec class ONE {}\nconst b = <TWO>c;\n', '1 +'],
    ['a.d.ts', 'export const ONE: 1;\nexport function f(): TWO;\n', ''],
    ['a.tsx', 'const a: ONE = <a />;\nconst b: TWO = 1;\n', ''],
    ['package.json', '\ufeff{"ONE": 1,\r\n "b": "TWO"}', '2",/* no */"c":"'],
    ['tsconfig.json', '{"ONE": 1, // note\n "b": "TWO",}', '"'],
    ['odd.json', '{"ONE": 1, // note\n "b": "TWO"}', '"'],
    ['a.yaml', 'a: !Ref ONE\nb: TWO\n---\n<<: {c: 1}\n', 'x: y'],
    ['twice.yml', 'a: ONE\nTWO: 1\n', 'a'],
    ['a.toml', 'a = "ONE"\nb = "TWO"\nc = 9223372036854775807\n', '"'],
    ['a.py', 'type ONE[T] = list[T]\nx = f"{TWO!r}"\n', '('],
    ['keyword.py', 'run(ONE,\n  check = g(")", check=1), TWO=2)\n', 'check'],
    ['parameter.py', 'def f(ONE: int = g(1), *a, TWO): pass\n', 'a'],
  ])('%s: the bad fix is vetoed and the good one is not', async (path, text, bad) => {
    const fixes = [
      [path, 'ONE', 'one'],
      [path, 'TWO', bad],
    ];
    expect(await vetoes({ [path]: text }, fixes)).toEqual([
      { n: 1, outcome: 'vetoed', culprit: true, reason: expect.stringMatching(`${path}:\\d+: .*\\(syntax\\)`) },
    ]);
  });

  test.each([
    ['flow.js', '// @flow\nconst a = OLD;\n', '(1: number)'],
    ['unmarked-flow.js', 'const a: ?number = OLD;\n', '2'],
    ['tsconfig.json', '{"a": "OLD"}', 'x", /* why */ "b": "'],
    ['chart.yaml', 'a: OLD\n', '1\n{{- if .x }}\nb: 2\n{{- end }}'],
    ['two.py', 'print "OLD"\n', 'new'],
    ['unknown.txt', 'OLD', '(('],
  ])("%s: a parser's ignorance vetoes nothing", async (path, text, replacement) => {
    expect(await vetoed({ [path]: text }, [[path, 'OLD', replacement]])).toEqual([]);
  });

  test('of two deletions that empty a block only together, one is vetoed', async () => {
    const fixes = ['os', 're'].map((name) => ['a.py', `    import ${name}\n`, '']);
    expect(await vetoes({ 'a.py': 'if 1:\n    import os\n    import re\n' }, fixes)).toMatchObject([
      { n: 1, reason: expect.stringContaining('with this fix and 1 other in a.py') },
    ]);
  });

  test('a new file must parse, and a veto takes its group along', async () => {
    const fixes = [
      ['new.js', '', 'let let let', { group: 'patch' }],
      ['a.js', '1', '2', { group: 'patch' }],
      ['new.json', '', '// note\n{}'],
    ];
    expect(await vetoed({ 'a.js': 'f(1);' }, fixes)).toEqual([0, 1]);
  });

  test('an old error vetoes only under the absolute baseline, and then not the fix that removes it', async () => {
    const files = { 'a.js': 'f(1;', 'b.js': 'g(2;' };
    const fixes = [
      ['a.js', '1', '3'],
      ['b.js', '2', '2)'],
    ];
    expect([await vetoed(files, fixes), await vetoed(files, fixes, 'absolute')]).toEqual([[], [0]]);
  });

  test('text that crashes a parser is vetoed, and the other files are still read', async () => {
    const files = { 'a.js': 'x = 1;', 'b.js': 'y = 2;', 'c.js': 'z = 3;' };
    const fixes = [
      ['a.js', '1', '['.repeat(200_000)],
      ['b.js', '2', '4'],
      ['c.js', '3', ')'],
    ];
    expect(await vetoed(files, fixes)).toEqual([0, 2]);
  });
});

describe('secrets and conflict markers', () => {
  test.each([
    ['a.js', 'const key = "OLD";', TOKEN],
    ['a.js', 'let OLD;', `${TOKEN}, ${TOKEN}`],
    ['a.json', '{"a": "OLD"}', `" ${TOKEN}`],
    ['a.py', 'db_password = "OLD"', 'x9Kq2Lm7Zp4Rt8Vw1Yb3'],
    ['.env', 'URL=postgres://app:OLD@db/app', 'x9Kq2Lm7Zp4Rt8Vw'],
  ])('%s %s: a new secret is vetoed and never printed', async (path, text, secret) => {
    const found = await vetoes({ [path]: text }, [[path, 'OLD', secret]]);
    expect(found).toHaveLength(1);
    expect(found[0].reason).not.toContain(secret.slice(-12));
  });

  test('placeholders and names are no secrets', async () => {
    const values = [
      'your-password-goes-here',
      'ACCESS_TOKEN_V2_HEADER',
      'ask-openrouter-for-a-completion',
      'x'.repeat(40),
      'c6916a72b89@be98afba95fda27aff57',
    ];
    for (const value of values) {
      expect(await vetoed({ 'a.js': 'token = "OLD";' }, [['a.js', 'OLD', value]])).toEqual([]);
    }
  });

  test('an old secret stays legacy when its quotes change, but not when it is copied', async () => {
    const files = { 'a.js': `var key = '${TOKEN}';\nf(1);\n` };
    const fixes = [
      ['a.js', `'${TOKEN}'`, `"${TOKEN}"`],
      ['a.js', 'f(1)', `f('${TOKEN}')`],
    ];
    expect(await vetoed(files, fixes)).toEqual([1]);
  });

  test('a new conflict marker is vetoed; an old one and an underline are not', async () => {
    const fixes = [
      ['a.md', 'one', 'Title\n======='],
      ['a.md', 'two', '<<<<<<< HEAD\r\ntwo'],
    ];
    expect(await vetoed({ 'a.md': 'one\n>>>>>>> example\ntwo\n' }, fixes)).toEqual([1]);
  });
});
