// Twenty ways in which other fixers have damaged files.
import fs from 'node:fs';
import { beforeAll, describe, expect, test } from 'vitest';
import { approve, diff, list, run, show } from '../../src/index.ts';
import { ruffEntry, rustDiagnostic, rustSpan, sarifLog, sarifResult } from '../support/planned.ts';
import { Repo } from '../support/repo.ts';

const eslint = (filePath, ...fixes) => [
  {
    filePath,
    messages: fixes.map(([start, end, text], at) => ({
      ruleId: `rule${at}`,
      severity: 2,
      message: 'm',
      fix: { range: [start, end], text },
    })),
  },
];
const quote = (column, insertionPoint) => ({
  line: 2,
  endLine: 2,
  column,
  endColumn: column,
  insertionPoint,
  precedence: 7,
  replacement: '"',
});
const shellcheck = (file, column) => ({
  ...{ file, line: 2, endLine: 2, column, endColumn: column + 2, level: 'info', code: 2086, message: 'Quote it' },
  fix: { replacements: [quote(column, 'afterEnd'), quote(column + 2, 'beforeStart')] },
});
const onLine = (uri) => sarifResult({ uri, uriBaseId: '%SRCROOT%' }, { startLine: 1 }, 'new');

async function landAll(repo, reports, options = {}) {
  const { plans } = await run(repo.project, { reports: reports.map((report) => repo.report(report)), ...options });
  return approve(repo.project, plans[0]);
}

describe('in one campaign', () => {
  const SCRIPT = '#!/bin/sh\n\tls $d /tmp/abcdefgh\n';
  const QUOTED = 'q"é x.txt';
  const repo = new Repo({});
  const rowsOf = (path) => list(repo.project).filter((row) => row.path === path);
  const reasonOf = (path) =>
    rowsOf(path)
      .map(({ outcome, reason }) => `${outcome}: ${reason}`)
      .join();

  beforeAll(async () => {
    repo.write({
      units: 's = "é😀"; t = f"a"\n',
      bom: '\ufeffk=1\n',
      'bom-first': '\ufeffexit(1)\n',
      crlf: 'a\r\nb\r\nold\r\n',
      mixed: '#T\r\n\r\na\nb\r\n',
      json: SCRIPT,
      json1: SCRIPT,
      real: 'old\n',
      hard: 'old\n',
      latin: Buffer.from('/*caf\xe9*/x=1\n', 'latin1'),
      region: 'a\nold\nc\n',
      ...{ 'a b.py': 'old', 'a%20b.py': 'old', 'c#d.py': 'old', 'e f.py': 'old', 'g h.py': 'old', 'i%41.py': 'old' },
      twice: 'go();\n',
      empty: '',
      end: 'z\n',
      two: 'a b\n',
      [QUOTED]: 'old\n',
    });
    fs.symlinkSync('real', repo.path('link'));
    fs.linkSync(repo.path('hard'), repo.path('other-name'));
    repo.commit();
    repo.write({ [QUOTED]: 'new\n' });
    const patch = repo.git('-c', 'core.quotePath=false', 'diff');
    repo.write({ [QUOTED]: 'old\n' });
    await landAll(repo, [
      patch,
      [ruffEntry('units', [[1, 15, 1, 19, '"a"']]), ruffEntry('bom-first', [[1, 1, 1, 1, 'import sys\n']])],
      [ruffEntry('empty', [[1, 1, 1, 1, 'x']]), ruffEntry('end', [[2, 1, 2, 1, 'y']])],
      [...eslint('bom', [3, 3, ';']), ...eslint('latin', [11, 11, ';']), ...eslint('hard', [0, 3, 'new'])],
      [
        ...eslint('real', [0, 0, 'an ']),
        ...eslint('link', [0, 0, 'an ']),
        ...eslint('two', [0, 1, 'longer'], [2, 3, 'B']),
      ],
      eslint('twice', [0, 0, 'await '], [0, 0, 'await ']),
      [
        {
          fileName: 'mixed',
          lineNumber: 1,
          ruleNames: ['MD018'],
          ruleDescription: 'm',
          fixInfo: { editColumn: 2, insertText: ' ' },
        },
      ],
      [shellcheck('json', 12)],
      { comments: [shellcheck('json1', 5)] },
      sarifLog([
        sarifResult('crlf', { byteOffset: 4, byteLength: 3, snippet: { text: 'old' } }, 'new'),
        sarifResult('region', { startLine: 2 }, 'new'),
        ...['a%20b.py', 'c#d.py', 'e f.py', 'g%20h.py', 'i%2541.py'].map(onLine),
      ]),
    ]);
  });

  test("1. columns count in their producer's unit", () => expect(repo.read('units')).toBe('s = "é😀"; t = "a"\n'));
  test('2. a BOM does not shift offsets', () => expect(repo.read('bom')).toBe('\ufeffk=1;\n'));
  test('3. nothing is inserted before a BOM', () => expect(repo.read('bom-first')).toBe('\ufeffimport sys\nexit(1)\n'));
  test('4. offsets made on LF text are not applied to CRLF bytes', () => {
    expect(repo.read('crlf')).toBe('a\r\nb\r\nold\r\n');
    expect(reasonOf('crlf')).toMatch(/^unsafe: its file has changed/);
  });
  test('5. line ends that no fix touches stay', () => expect(repo.read('mixed')).toBe('# T\r\n\r\na\nb\r\n'));
  test('6. tab stops are not indexes', () => {
    for (const file of ['json', 'json1']) expect(repo.read(file)).toBe(SCRIPT.replace('$d', '"$d"'));
  });
  test('9. a link survives, and its target is edited once', () => {
    expect([fs.readlinkSync(repo.path('link')), repo.read('real')]).toEqual(['real', 'an old\n']);
  });
  test('10. a hard link is not split', () => {
    expect([fs.statSync(repo.path('hard')).nlink, repo.read('hard')]).toEqual([2, 'old\n']);
    expect(reasonOf('hard')).toMatch(/^refused: .*hard links/);
  });
  test('11. bytes that are not UTF-8 are untouched', () => {
    expect(fs.readFileSync(repo.path('latin'), 'latin1')).toBe('/*caf\xe9*/x=1\n');
    expect(reasonOf('latin')).toMatch(/^refused: .*not UTF-8/);
  });
  test('12. a region with only a line is that line', () => expect(repo.read('region')).toBe('a\nnew\nc\n'));
  test('13. a URI is decoded once, and refused where it could mean two files', () => {
    expect(['c#d.py', 'e f.py', 'g h.py', 'i%41.py', 'a b.py', 'a%20b.py'].map((file) => repo.read(file)).join()).toBe(
      'new,new,new,new,old,old',
    );
    expect(reasonOf('a%20b.py')).toMatch(/^refused: .*either/);
  });
  test('15. an edit that two findings share is made once and resolves both', () => {
    expect([repo.read('twice'), ...rowsOf('twice').map(({ outcome }) => outcome)]).toEqual([
      'await go();\n',
      'applied',
      'applied',
    ]);
  });
  test('16. an empty file and the end of a file take insertions', () =>
    expect([repo.read('empty'), repo.read('end')]).toEqual(['x', 'z\ny']));
  test('17. an earlier edit does not move a later one', () => expect(repo.read('two')).toBe('longer B\n'));
  test('19. a quoted file name is read', () => expect(repo.read(QUOTED)).toBe('new\n'));
});

test('7. the diff of a file with no final newline applies, and adds none', async () => {
  const repo = new Repo({ a: 'one\ntwo' });
  const { plans } = await run(repo.project, { reports: [repo.report(eslint('a', [4, 7, '2']))] });
  repo.git('apply', '--check', repo.report(diff(repo.project, plans[0])));
  await approve(repo.project, plans[0]);
  expect(repo.read('a')).toBe('one\n2');
});

test('8. the mode survives a rollback and a landing', async () => {
  const repo = new Repo({ 'run.sh': 'a\n' });
  fs.chmodSync(repo.path('run.sh'), 0o755);
  await landAll(repo, [eslint('run.sh', [0, 1, 'b'])], { gates: ['grep -q a run.sh'] });
  expect(repo.snapshot()).toEqual({ 'run.sh': '100755 a\n' });
  await landAll(repo, [eslint('run.sh', [0, 1, 'c'])]);
  expect(repo.snapshot()).toEqual({ 'run.sh': '100755 c\n' });
});

test('14. suggestions that exclude each other are a choice, and one lands', async () => {
  const text = 'fn main() { let _m: Iter<u8>; }\n';
  const repo = new Repo({ 'a.rs': text });
  const imports = ['slice', 'option', 'result'].map((module) =>
    rustSpan('a.rs', text, '', `use std::${module}::Iter;\n`, 'MaybeIncorrect'),
  );
  const report = rustDiagnostic(rustSpan('a.rs', text, 'Iter'), imports);
  expect((await run(repo.project, { reports: [repo.report(report)] })).outcomes).toEqual({ unsafe: 1 });
  const { corrections } = (await show(repo.project, list(repo.project)[0].findingId)).detail;
  expect(corrections).toHaveLength(3);
  await landAll(repo, [report], { ids: [corrections[1].remediation.id] });
  expect(repo.read('a.rs')).toBe(`use std::option::Iter;\n${text}`);
});

test('17. offsets from before an edit are stale', async () => {
  const repo = new Repo({ 'a.cpp': 'int *p = 0;\n' });
  const replacement = '{FilePath: a.cpp, Offset: 9, Length: 1, ReplacementText: nullptr}';
  const message = `{Message: m, FilePath: a.cpp, FileOffset: 9, Replacements: [${replacement}]}`;
  const report = repo.report(
    `---\nMainSourceFile: a.cpp\nDiagnostics:\n  - {DiagnosticName: nullptr, DiagnosticMessage: ${message}}\n...\n`,
  );
  expect((await run(repo.project, { reports: [report] })).outcomes).toEqual({ ready: 1 });
  fs.utimesSync(report, 1, 1);
  repo.write({ 'a.cpp': '// new header\nint *p = 0;\n' });
  expect((await run(repo.project, { reports: [report] })).outcomes).toEqual({ stale: 1 });
});

test('18. of two fixes that are fine alone and broken together, one lands', async () => {
  const repo = new Repo({ 'a.py': 'if 1:\n    import os\n    import re\n' });
  const report = [2, 3].map((row) => ruffEntry('a.py', [[row, 1, row + 1, 1, '']]));
  await landAll(repo, [report], { gates: ['grep -q import a.py'] });
  expect(repo.read('a.py')).toMatch(/^if 1:\n {4}import (os|re)\n$/);
  expect(
    list(repo.project)
      .map(({ outcome }) => outcome)
      .sort(),
  ).toEqual(['applied', 'vetoed']);
});

test("20. where git converts line ends, evidence and rollback use the checkout's bytes", async () => {
  const repo = new Repo({ '.gitattributes': '*.txt text eol=crlf\n', 'a.txt': 'a\r\nb\r\n' });
  expect(repo.git('cat-file', '-s', 'HEAD:a.txt')).toBe('4\n');
  await landAll(repo, [eslint('a.txt', [3, 4, 'X'])], { gates: ['grep -q b a.txt'] });
  expect(repo.read('a.txt')).toBe('a\r\nb\r\n');
  await landAll(repo, [eslint('a.txt', [3, 4, 'B'])], { reportRevision: 'HEAD' });
  expect(repo.read('a.txt')).toBe('a\r\nB\r\n');
});
