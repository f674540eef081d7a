import { describe, expect, test } from 'vitest';
import { CodeOwners } from '../../src/campaigns/shares/codeowners.ts';
import { splitIntoShares } from '../../src/campaigns/shares/shares.ts';
import { code } from '../../src/core/text/markdown.ts';
import { commandsIn } from '../../src/remediation/review/commands.ts';
import { droppedFixes } from '../../src/remediation/review/survivors.ts';

describe('CODEOWNERS', () => {
  test.each([
    ['*', ['a.js', '.env', 'deep/er/a.js'], []],
    ['*.js', ['a.js', 'deep/a.js', 'lib.js/readme'], ['a.jsx', 'A.JS']],
    ['/build/logs/', ['build/logs/a', 'build/logs/old/a'], ['x/build/logs/a', 'build/logs']],
    ['docs/*', ['docs/a.md'], ['docs/deep/a.md', 'x/docs/a.md']],
    ['apps/', ['apps/a', 'x/apps/y/a'], ['apps', 'myapps/a']],
    ['/apps/web', ['apps/web', 'apps/web/a/b'], ['apps/webby/a']],
    ['**/logs', ['logs/a', 'a/b/logs/c'], ['a/catalogs/c']],
    ['/src/**/test?.ts', ['src/test1.ts', 'src/a/b/test2.ts'], ['src/test10.ts']],
    ['/app/(shop)/+page.{ts}', ['app/(shop)/+page.{ts}'], ['app/shop/+page.ts']],
    ['/my\\ docs/\\[id\\].tsx', ['my docs/[id].tsx'], ['my docs/i.tsx']],
  ])('%s', (pattern, owned, unowned) => {
    const owners = new CodeOwners(`${pattern} @team`);
    expect([...owned, ...unowned].filter((file) => owners.ownersOf(file).length)).toEqual(owned);
  });

  test('the last match wins, a line with no owner disowns, and a faulty line is skipped', () => {
    const lines = ['* @all', '/a/\t@X @x b@example.com # @not', '/a/free', '!/a/b @y', '/a/*.[ch] @y', '/a/ nobody'];
    const owners = new CodeOwners(lines.join('\r\n'));
    expect(['z', 'a/b', 'a/b.c', 'a/free/c'].map((file) => owners.ownersOf(file).join())).toEqual([
      '@all',
      '@x,b@example.com',
      '@x,b@example.com',
      '',
    ]);
    expect(owners.faults.map((fault) => /Line (\d)/.exec(fault)[1])).toEqual(['4', '5', '6']);
  });
});

test('a size cap holds, and one finding less changes only its own share', () => {
  const fixes = Array.from({ length: 300 }, (_, n) => ({
    n,
    edits: [{ path: `f${n >> 1}`, start: n, end: n, text: '' }],
  }));
  const splitting = { by: ['rule'], maxFixes: 20, findingOf: (n) => ({ id: `${n}`, rule: 'r' }), ownersOf: () => [] };
  const [all, fewer] = [fixes, fixes.slice(2)].map((some) => splitIntoShares(some, splitting, ''));
  expect(all.flatMap(({ members }) => members).sort((a, b) => a - b)).toEqual(fixes.map(({ n }) => n));
  expect(Math.max(...all.map(({ members }) => members.length))).toBeLessThanOrEqual(20);
  const before = new Set(all.map((share) => JSON.stringify(share)));
  expect(fewer.filter((share) => !before.has(JSON.stringify(share)))).toHaveLength(1);
});

test('owners take turns, each with its largest share first', () => {
  const fixes = ['a/x', 'a/y', 'a/y', 'a/z', 'b/x'].map((path, n) => ({ n, edits: [{ path }] }));
  const findingOf = (n) => ({ rule: fixes[n].edits[0].path[2] });
  const shares = splitIntoShares(fixes, { by: ['rule', 'owner'], findingOf, ownersOf: (file) => [file[0]] }, '');
  expect(shares.map(({ label }) => label)).toEqual(['a, y', 'b, x', 'a, x', 'a, z']);
});

test.each([
  ['as presented', 'let a = 1;\nif (a == b) go();\nend\n', []],
  ['among other edits', '// new\nlet a = 2;\nif (a == b) stop();\nend\nmore\n', []],
  ['a word put back', 'var a = 1;\nif (a == b) go();\nend\n', [0]],
  ['a character put back', 'let a = 1;\nif (a === b) go();\nend\n', [1]],
  ['a line put back', 'let a = 1;\nif (a == b) go();\ndebugger;\nend\n', [2]],
  ['the file gone', null, [0, 1, 2]],
])('fixes in a merged revision: %s', (_, merged, dropped) => {
  const base = 'var a = 1;\nif (a === b) go();\ndebugger;\nend\n';
  const fixes = [
    ['var', 'let'],
    ['===', '=='],
    ['debugger;\n', ''],
  ].map(([old, text], n) => {
    const start = base.indexOf(old);
    return { n, edits: [{ path: 'a', start, end: start + old.length, text }] };
  });
  const file = (text) => (text === null ? null : { bytes: Buffer.from(text), mode: 0o644 });
  const plan = { files: new Map([['a', file(base)]]), fixes };
  expect([...droppedFixes(plan, new Set([0, 1, 2]), () => file(merged))]).toEqual(dropped);
});

test('a fix that was put back is not taken for its like on the next line', () => {
  const base = { bytes: Buffer.from('a\n    }\n  }\n'), mode: 0o644 };
  const fixes = [2, 8].map((start, n) => ({
    n,
    edits: [{ path: 'a', start, end: start + 2, text: ' '.repeat(6 - 2 * n) }],
  }));
  expect(droppedFixes({ files: new Map([['a', base]]), fixes }, new Set([0, 1]), () => base).size).toBe(2);
});

test("a report's text stays text in a pull request, and a quoted command is none", () => {
  expect(code('a `b`\n<!-- remedy --> closes #1')).toBe('`` a `b` <!-- remedy --> closes #\u200b1 ``');
  expect(commandsIn('> /remedy rebase\n```\n/remedy rebase\n```\nuse /remedy rebase')).toEqual([]);
  expect(commandsIn('/Remedy reject `abc` Wrong-Fix.\r\n/remedy reject abc')).toEqual([
    { verb: 'reject', name: 'abc', reason: 'wrong-fix' },
    { verb: 'unknown' },
  ]);
  expect(commandsIn('/remedy reject my docs/a.md out-of-scope, as agreed')[0].name).toBe('my docs/a.md');
});
