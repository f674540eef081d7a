import { describe, expect, test } from 'vitest';
import { canonicalHash } from '../../src/core/hash.ts';
import { planned, ruffEntry } from '../support/planned.ts';

const jsonLines = (...values) => values.map((value) => JSON.stringify(value)).join('\n');

describe('the simple form', () => {
  test('replaces text that occurs once, or on the stated line, and creates files', () => {
    const fixes = [
      { path: 'a', old: 'one', new: '1', message: 'Use digits' },
      { path: 'a', old: 'two', new: '2', line: '3', message: null, severity: 'Warning' },
      { path: 'new/b', old: '', new: 'fresh\n' },
    ];
    for (const report of [fixes, jsonLines(...fixes), jsonLines(...fixes).replaceAll('\n', '\r')]) {
      expect(planned({ a: 'one\ntwo\ntwo\n' }, report).texts).toEqual({ a: '1\ntwo\n2\n', 'new/b': 'fresh\n' });
    }
  });

  test("LF stands for a CRLF file's line ends", () => {
    expect(planned({ a: 'a\r\nb\r\n' }, { path: 'a', old: '\nb', new: '\nx\ny' }).texts.a).toBe('a\r\nx\r\ny\r\n');
  });

  test.each([
    [{ old: 'two', new: '2' }, 'refused', /more than once/],
    [{ old: 'three', new: '3' }, 'stale', /not in the file/],
    [{ old: '', new: 'x' }, 'stale', /exists already/],
    [{ old: 'two' }, 'refused', /malformed \(new/],
  ])('%j is %s', (fix, outcome, reason) => {
    expect(planned({ a: 'two two' }, [{ path: 'a', ...fix }]).rows).toMatchObject([
      { outcome, reason: expect.stringMatching(reason) },
    ]);
  });
});

describe('unified diffs', () => {
  const files = { 'src/a': 'a\nb\nc\n' };
  const hunk = '@@ -1,3 +1,3 @@\n a\n-b\n+B\n c\n';
  const diff = `--- a/src/a\n+++ b/src/a\n${hunk}`;

  test.each([
    ['no prefixes', `--- src/a\n+++ src/a\n${hunk}`],
    ['a backup as the old side', `--- src/a.orig\t2020-01-01\n+++ src/a\t2020-01-01\n${hunk}`],
    ['two trees', `--- before/src/a\n+++ after/src/a\n${hunk}`],
    ['a pipe as the new side', `--- src/a\n+++ /dev/fd/63\n${hunk}`],
    ['mnemonic prefixes', `diff --git i/src/a w/src/a\n--- i/src/a\n+++ w/src/a\n${hunk}`],
    ['mail around it', `From 1 Mon\nSubject: x\n\n---\n src/a | 2 +-\n\n${diff}-- \n2.43.0\n`],
    ['a Markdown fence', `Here it is:\n\`\`\`diff\n${diff}\`\`\`\n- done\n`],
    ['colours', diff.replace(/^.+$/gm, '\x1b[1m$&\x1b[m')],
    ['wrong line numbers', diff.replace('-1,3 +1,3', '-40,3 +40,3')],
    ['no context', '--- a/src/a\n+++ b/src/a\n@@ -2 +2 @@\n-b\n+B'],
  ])('with %s', (_, text) => {
    expect(planned(files, text).texts).toEqual({ 'src/a': 'a\nB\nc\n' });
  });

  test('an LF diff applies to a CRLF checkout with its line ends', () => {
    expect(planned({ 'src/a': 'a\r\nb\r\nc\r\n' }, diff).texts['src/a']).toBe('a\r\nB\r\nc\r\n');
  });

  test('diff -N creates and deletes, and a file that has changed is not deleted', () => {
    const epoch = '\t1970-01-01 01:00:00.000000000 +0100';
    const text = `--- a/n${epoch}\n+++ b/n\n@@ -0,0 +1 @@\n+n\n--- a/d\n+++ b/d${epoch}\n@@ -1 +0,0 @@\n-d\n`;
    expect(planned({ d: 'd\n' }, text).texts).toEqual({ n: 'n\n', d: null });
    expect(planned({ d: 'd\nmore\n' }, text).outcomes).toEqual(['stale', 'ready']);
  });

  test('lines added at an edge of the file are not added twice', () => {
    const [append, prepend] = ['@@ -1 +1,2 @@\n a\n+z\n', '@@ -1 +1,2 @@\n+z\n a\n'].map(
      (text) => `--- a\n+++ a\n${text}`,
    );
    expect([append, prepend].map((text) => planned({ a: 'a\n' }, text).texts.a)).toEqual(['a\nz\n', 'z\na\n']);
    expect(planned({ a: 'a\nz\n' }, append).outcomes).toEqual(['stale']);
    expect(planned({ a: 'z\na\n' }, prepend).outcomes).toEqual(['stale']);
  });

  test.each([
    [diff.slice(0, -3), /line 6 .* truncated/],
    [`${diff}\n+more\n`, /more lines than/],
    ['diff --git a/a b/a\nindex 1234567..89abcde 100644\n', /hunks are missing/],
    ['diff --cc a\n', /combined diff/],
  ])('a broken diff is an error that names the line: %#', (text, cause) => {
    expect(() => planned(files, text)).toThrow(cause);
  });

  test.each([
    ['index 1234567..89abcde 100644\nBinary files a/a and b/a differ\n', /binary/],
    ['index 1234567..89abcde 120000\n--- a/a\n+++ b/a\n@@ -1 +1 @@\n-a\n+b\n', /symbolic link/],
    [Buffer.from('--- a/a\n+++ b/a\n@@ -1 +1 @@\n-a\n+caf\xe9\n', 'latin1'), /not UTF-8/],
  ])('what cannot be written as text is refused: %#', (body, cause) => {
    const text = Buffer.concat([Buffer.from('diff --git a/a b/a\n'), Buffer.from(body)]);
    expect(planned({ a: 'a\n' }, text).rows).toMatchObject([
      { outcome: 'refused', reason: expect.stringMatching(cause) },
    ]);
  });
});

test('rdjsonl counts bytes, takes ranges with no columns as whole lines, and offers overlapping suggestions as choices', () => {
  const range = (line, column, endColumn) => ({ start: { line, column }, end: { line, column: endColumn } });
  const entry = (...suggestions) => ({
    message: 'm',
    severity: 2,
    location: { path: 'a', range: suggestions[0].range },
    suggestions,
  });
  const report = jsonLines(
    entry({ range: range(1, 3, 4), text: 'X' }, { range: range(1, 5, 5), text: '!' }),
    entry({ range: range(2), text: 'TWO' }),
    entry({ range: range(3) }),
    entry({ range: range(4, 1, 2), text: 'p' }, { range: range(4, 1, 2), text: 'q' }),
  );
  const { texts, rows } = planned({ a: 'éab\ntwo\nthree\nfour\n' }, report);
  expect(texts.a).toBe('éXb!\nTWO\nfour\n');
  expect(rows[3]).toMatchObject({ outcome: 'unsafe', severity: 'warn', remediations: { length: 2 } });
});

test('an rdjson diagnostic with no location keeps its rule and message', () => {
  const diagnostics = [{ code: { value: 'format' }, message: 'Not formatted' }];
  expect(planned({}, { source: { name: 'Biome' }, diagnostics }).rows).toMatchObject([
    { rule: 'format', message: 'Not formatted', outcome: 'refused', reason: expect.stringContaining('names no file') },
  ]);
});

test("the sure typos in a file's name are one rename, and a doubtful one is a choice", () => {
  const path = './teh/é-teh-fo-adress.txt';
  const typo = (word, offset, ...corrections) => ({ type: 'typo', path, typo: word, byte_offset: offset, corrections });
  const report = jsonLines(typo('teh', 3, 'the'), typo('fo', 7, 'of', 'for'), typo('adress', 10, 'address'));
  const { texts, outcomes } = planned({ [path]: 'a' }, report);
  expect(texts).toEqual({ [path.slice(2)]: null, 'teh/é-the-fo-address.txt': 'a' });
  expect(outcomes).toEqual(['ready', 'unsafe']);
});

test('Semgrep JSON', () => {
  const result = (line, offset, extra) => ({
    check_id: 'no-old',
    path: 'a.py',
    start: { line, col: 5, offset },
    end: { line, col: 8, offset: offset + 3 },
    extra: { message: 'm', severity: 'WARNING', fix: 'new', lines: 'requires login', ...extra },
  });
  const report = {
    results: [result(1, 4), result(2, 12, { is_ignored: true })],
    errors: [{ path: 'b.py', message: 'Syntax error' }],
  };
  const { texts, outcomes, report: read } = planned({ 'a.py': 'é= old\nb = old\n' }, report);
  expect([texts['a.py'], outcomes]).toEqual(['é= new\nb = old\n', ['ready', 'excluded']]);
  expect(read.coverage).toMatchObject([{ scope: 'b.py', status: 'partial' }]);
});

test('golangci-lint, in both versions, with its summary after the JSON', () => {
  const issue = (Line, Offset, source, fix) => ({
    FromLinter: 'lint',
    Text: 'm',
    Severity: '',
    SourceLines: [source],
    Pos: { Filename: 'a.go', Line, Column: 1, Offset },
    ...fix,
  });
  const TextEdits = [
    { Pos: 0, End: 2, NewText: btoa('e') },
    { Pos: 3, End: 4, NewText: null },
  ];
  const Issues = [
    issue(1, 0, 'éab', { SuggestedFixes: [{ TextEdits }] }),
    issue(2, 5, 'two', { Replacement: { Inline: { StartCol: 1, Length: 2, NewString: 'oo' } } }),
    issue(3, 9, 'three', { Replacement: { NeedOnlyDelete: true } }),
  ];
  expect(
    planned({ 'a.go': 'éab\ntwo\nthree\n' }, `${JSON.stringify({ Issues })}\n3 issues:\n* lint: 3\n`).texts['a.go'],
  ).toBe('ea\ntoo\n');
});

test('markdownlint removes every blank line that it flags at the end of a file', () => {
  const entry = (lineNumber) => ({
    fileName: 'a.md',
    lineNumber,
    ruleNames: ['MD012'],
    ruleDescription: 'Blank',
    fixInfo: { deleteCount: -1 },
  });
  expect(planned({ 'a.md': 'a\n\n\n' }, [entry(3), entry(4)]).texts['a.md']).toBe('a\n');
});

test("Ruff's unsafe fixes are held, and those for display are no fixes", () => {
  const report = ['safe', 'unsafe', 'displayonly'].map((applicability, at) =>
    ruffEntry('a', [[at + 1, 1, at + 1, 2, 'X']], { applicability }),
  );
  expect(planned({ a: 'a\nb\nc\n' }, report).outcomes).toEqual(['ready', 'unsafe', 'no-fix']);
});

test('plain lines give findings, and pass over the rest of a log', () => {
  const log = [
    '12:30:45: starting',
    'src/a b.c:3:5: warning: unused variable [-Wunused-variable]',
    '{',
    '[]',
    'a.py:1:80: E501 Line too long',
    'a.py:7: error: Missing return  [return]',
    '\x1b[1mx.ts\x1b[0m(2,9): error TS2322: Wrong type',
    '    at main (a.js:1:2)',
    'Found 4 errors.',
  ];
  expect(planned({}, log.join('\r\n')).report.findings).toMatchObject([
    {
      path: 'src/a b.c',
      rule: '-Wunused-variable',
      severity: 'warn',
      message: 'unused variable',
      place: { line: 3, column: 5 },
    },
    { path: 'a.py', rule: 'E501', severity: 'error', message: 'Line too long' },
    { path: 'a.py', rule: 'return', place: { line: 7 } },
    { path: 'x.ts', rule: 'TS2322', place: { line: 2, column: 9 } },
  ]);
});

test('a FixProposalV1 edits only the lines that differ, and is bound to the whole file', () => {
  const [before, after] = ['one\ntwo\nthree', 'zero\none\n2\nthree'];
  const proposal = {
    type: 'fix-proposal',
    schemaVersion: 1,
    proposalId: 'links',
    status: 'proposed',
    affectedFiles: [{ path: 'a', contentHash: canonicalHash(before) }],
    changes: [{ path: 'a', before, after }],
  };
  const { texts, rows } = planned({ a: before }, proposal);
  expect(texts.a).toBe(after);
  expect(rows[0].remediations[0].edits.map(({ text }) => text)).toEqual(['zero\n', '2\n']);
  expect(planned({ a: `${before}\n` }, proposal).outcomes).toEqual(['stale']);
  expect(planned({ a: before }, { ...proposal, status: 'rejected' }).outcomes).toEqual(['excluded']);
  expect(planned({ a: before }, { ...proposal, affectedFiles: [] }).outcomes).toEqual(['refused']);
});

test('paths from Windows resolve, or the reason names the flag and its value', () => {
  const report = ['D:\\a\\shop\\src\\a.py', 'src\\b.py'].map((file) => ruffEntry(file, [[1, 1, 1, 2, 'X']]));
  const files = { 'src/a.py': 'a', 'src/b.py': 'b' };
  expect(planned(files, report, { sourceRoot: 'D:\\a\\shop\\' }).texts).toEqual({ 'src/a.py': 'X', 'src/b.py': 'X' });
  expect(planned(files, report).rows[0]).toMatchObject({
    outcome: 'refused',
    reason: expect.stringContaining('--source-root (probably D:/a/shop)'),
  });
});

test.each(
  [
    ['['.repeat(1_000_000), /nested more than 200 levels/],
    [`[${'{},'.repeat(2_000_000)}{}]`, /more than 2,000,000 findings/],
    [Buffer.alloc(481 * 2 ** 20), /larger than 480 MiB/],
    ['MainSourceFile: a\nDiagnostics:\n  - DiagnosticName: x\n', /truncated/],
    ['MainSourceFile: a\nx: &a [1]\nDiagnostics: [*a]\n...\n', /aliases/],
    ['> lint\n[{"filePath": "a", "messages": [', /truncated or not valid JSON/],
    ['{"some": "thing"}', /format is not known/],
  ].map(([report, cause]) => ({ report, cause })),
)('unreadable: $cause', ({ report, cause }) => {
  expect(() => planned({}, report)).toThrow(cause);
});
