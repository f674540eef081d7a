import { hash } from 'node:crypto';
import { expect, test } from 'vitest';
import { columns, planned, sarifLog, sarifResult } from '../support/planned.ts';

const fixed = (text, region, inserted, run, tool) => {
  const { rows, texts } = planned({ a: text }, sarifLog([sarifResult('a', region, inserted)], run, tool));
  return texts.a ?? `${rows[0].outcome}: ${rows[0].reason}`;
};

test.each([
  ['a line leaves out its break', 'a\r\nold\r\n', { startLine: 2 }, 'a\r\nX\r\n'],
  ['a start column runs to the end of the line', 'abc\n', { startLine: 1, startColumn: 2 }, 'aX\n'],
  ['several lines', 'a\nb\nc\n', { startLine: 1, endLine: 2 }, 'X\nc\n'],
  ['a column may count through the last break', 'lmn\r\n', columns(1, 6, 6), 'lmn\r\nX'],
  ['an offset with no length inserts', 'abc', { charOffset: 3 }, 'abcX'],
  ['-1 means unset', 'abc', { ...columns(1, 1, 2), byteOffset: -1, charOffset: -1 }, 'Xbc'],
  ['text positions skip a BOM', '\ufeffabc', columns(1, 1, 2), '\ufeffXbc'],
  ['byte offsets count it', '\ufeffabc', { byteOffset: 3, byteLength: 1 }, '\ufeffXbc'],
  ['a lone CR is no break', 'a\rb\nc', { startLine: 2 }, 'a\rb\nX'],
])('regions: %s', (_, text, region, expected) => {
  expect(fixed(text, region, 'X', { columnKind: 'utf16CodeUnits' })).toBe(expected);
});

test('columnKind decides the unit; without it, only lines on which it matters are refused', () => {
  expect(fixed('😀ab', columns(1, 3, 4), 'X', { columnKind: 'utf16CodeUnits' })).toBe('😀Xb');
  expect(fixed('😀ab', columns(1, 3, 4), 'X', { columnKind: 'unicodeCodePoints' })).toBe('😀aX');
  expect(fixed('😀ab', columns(1, 3, 4), 'X')).toMatch(/^refused: .* how it counts columns/);
  expect(fixed('😀\nab😀', columns(2, 1, 2), 'X')).toBe('😀\nXb😀');
  expect(fixed('😀ab', { ...columns(1, 3, 4), byteOffset: 5, byteLength: 1 }, 'X')).toBe('😀aX');
  expect(fixed('a\rb', { startLine: 2 }, 'X', { newlineSequences: ['\r'] })).toBe('a\rX');
});

test("Semgrep's inserted text replaces whole lines", () => {
  expect(fixed('x = old(1) # c\n', columns(1, 5, 11), 'x = new(1) # c', {}, 'Semgrep OSS')).toBe('x = new(1) # c\n');
});

test('text is not written in an encoding that the report says the file does not have', () => {
  expect(fixed('abc', columns(1, 1, 2), 'é', { defaultEncoding: 'windows-1252' })).toMatch(/^refused: .*windows-1252/);
  expect(fixed('abc', columns(1, 1, 2), 'e', { defaultEncoding: 'windows-1252' })).toBe('ebc');
});

test('paths follow base ids and artifact indexes, and a loop is an error', () => {
  const run = {
    originalUriBaseIds: { ROOT: { uri: 'file:///C:/ci/' }, SRC: { uri: 'src/', uriBaseId: 'ROOT' }, OPEN: {} },
    artifacts: [{ location: { uri: 'b', uriBaseId: 'SRC' } }],
  };
  const locations = [{ uri: 'a', uriBaseId: 'SRC' }, { index: 0 }, { uri: 'c', uriBaseId: 'OPEN' }];
  const log = sarifLog(
    locations.map((location) => sarifResult(location, { startLine: 1 }, 'X')),
    run,
  );
  const files = { 'src/a': 'a', 'src/b': 'b', c: 'c' };
  expect(planned(files, log, { sourceRoot: 'c:\\CI' }).texts).toEqual({ 'src/a': 'X', 'src/b': 'X', c: 'X' });
  expect(planned(files, log).rows[0].reason).toContain('--source-root (probably C:/ci)');
  run.originalUriBaseIds.ROOT = { uri: 'up/', uriBaseId: 'SRC' };
  expect(() => planned(files, log)).toThrow(/loop/);
});

test('suppressed, absent and passing results are excluded', () => {
  const states = [
    { suppressions: [{ kind: 'inSource' }] },
    { baselineState: 'absent' },
    { kind: 'pass' },
    { suppressions: [{ status: 'rejected' }, { status: 'underReview' }] },
    { suppressions: [], baselineState: 'unchanged' },
  ];
  const log = sarifLog(states.map((state, at) => sarifResult('a', { startLine: at + 1 }, 'X', state)));
  expect(planned({ a: '1\n2\n3\n4\n5\n' }, log).texts.a).toBe('1\n2\n3\nX\nX\n');
});

test('messages and levels come from the result, the invocation, the rule or the tool', () => {
  const rules = [
    {
      id: 'R1',
      messageStrings: { m: { text: 'Use {1}, not {0} or {{0}}' } },
      defaultConfiguration: { level: 'error' },
    },
    { id: 'R2', defaultConfiguration: { level: 'error' } },
  ];
  const run = {
    tool: {
      driver: { name: 't', rules, globalMessageStrings: { g: { text: 'Global' } } },
      extensions: [{ name: 'pack', rules: [{ id: 'E1' }] }],
    },
    invocations: [{ ruleConfigurationOverrides: [{ descriptor: { index: 1 }, configuration: { level: 'note' } }] }],
  };
  const results = [
    { ruleIndex: 0, message: { id: 'm', arguments: ['a', 'b'] } },
    { ruleId: 'R2/part', message: { id: 'g' } },
    { rule: { index: 0, toolComponent: { index: 0 } }, message: { text: 'Keep {{ code }}' } },
  ];
  expect(planned({}, sarifLog(results, run)).report.findings).toMatchObject([
    { rule: 'R1', message: 'Use b, not a or {0}', severity: 'error' },
    { rule: 'R2/part', message: 'Global', severity: 'info' },
    { rule: 'E1', message: 'Keep {{ code }}', severity: 'warn' },
  ]);
});

test("of several fixes one is made, and a fix's replacements are made together across files", () => {
  const insert = (byteOffset, text) => ({ deletedRegion: { byteOffset }, insertedContent: { binary: btoa(text) } });
  const quoting = (mark) => ({
    artifactChanges: ['a', 'b'].map((uri) => ({
      artifactLocation: { uri },
      replacements: [insert(0, mark), insert(1, mark), insert(1, ';')],
    })),
  });
  const { texts, rows } = planned(
    { a: 'a', b: 'b' },
    sarifLog([sarifResult('a', { startLine: 1 }, '', { fixes: [quoting("'"), quoting('"')] })]),
  );
  expect(texts).toEqual({ a: "'a';", b: "'b';" });
  expect(rows[0].remediations).toHaveLength(2);
});

test('a hash of another algorithm proves a file too', () => {
  const artifacts = [{ location: { uri: 'a' }, hashes: { 'SHA-1': hash('sha1', 'abc').toUpperCase() } }];
  expect(
    planned({ a: 'abc' }, sarifLog([sarifResult('a', columns(1, 1, 2), 'X')], { artifacts }), { writtenAt: 0 }).texts.a,
  ).toBe('Xbc');
});

test('a run that failed or has no results is a gap in coverage', () => {
  const invocations = [{ executionSuccessful: false }];
  expect(planned({}, sarifLog(null)).report.coverage).toMatchObject([{ status: 'not-analyzed' }]);
  expect(planned({}, sarifLog([], { invocations })).report.coverage).toMatchObject([{ status: 'partial' }]);
  expect(planned({}, sarifLog([])).report.coverage).toEqual([]);
});

test.each(['1.0.0', '2.0.0', '2.0.0-csd.2.beta.2019-02-20'])('SARIF %s is refused by its version', (version) => {
  expect(() => planned({}, { version, runs: [{ tool: { name: 'old' } }] })).toThrow(`it is SARIF ${version}`);
});
