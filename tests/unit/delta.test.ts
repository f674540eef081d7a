import { describe, expect, test } from 'vitest';
import { Lines } from '../../src/core/text/lines.ts';
import { PositionMap } from '../../src/core/text/position-map.ts';
import { siteOf } from '../../src/findings/checks/check.ts';
import { compare, vetoing } from '../../src/findings/checks/delta.ts';
import { render } from '../../src/plans/render.ts';

/** Flags each `bad(...)`, as an error unless the file says `lenient`. */
function lint(path, bytes, { spans = true, message = () => 'Bad call' }) {
  const [text, lines] = [bytes.toString('latin1'), new Lines(bytes)];
  return [...text.matchAll(/bad\([^)]*\)/g)].map(({ 0: call, index: start }) => {
    const site = siteOf(lines, { start, end: spans ? start + call.length : start });
    return {
      rule: 'no-bad',
      message: message(site.line),
      severity: /lenient/.test(text) ? 'warn' : 'error',
      path,
      ...site,
    };
  });
}

/** Each edit is `[old, text]`, with '' for the start of the file. */
function changeOf(text, edits, operations) {
  const placed = edits.map(([old, replacement]) => {
    const start = (text ?? '').indexOf(old);
    return { path: 'a.js', start, end: start + old.length, text: replacement };
  });
  const files = new Map([['a.js', text === null ? null : { bytes: Buffer.from(text), mode: 0o644 }]]);
  return render({ files, fixes: [{ n: 0, edits: placed, operations }] }, new Set([0]))[0];
}

const OLD = "one();\nlet x = 'q'; bad(1);\ntwo();\nthree();\nfour();\n";
const LINE = "let x = 'q'; bad(1);\n";

// A fix states its edits; a patch or `check --since` only has the two texts.
describe.each(['edits', 'a whole-file replacement'])('a change made by %s', (kind) => {
  function delta(text, edits, { operations, isOwnWork, ...options } = {}) {
    const change = changeOf(text, edits, operations);
    const { path, newPath = path, before, after } = change;
    if (kind !== 'edits') change.map = new PositionMap([[0, before?.bytes.length ?? 0, 0, after?.bytes.length ?? 0]]);
    const [old, fresh] = [
      before ? lint(path, before.bytes, options) : [],
      after ? lint(newPath, after.bytes, options) : [],
    ];
    const result = compare(old, fresh, [change], isOwnWork);
    return { ...result, counts: [result.introduced.length, result.legacy.length, result.resolved.length] };
  }

  describe.each([true, false])('with spans: %s', (spans) => {
    test.each([
      ['lines prepended', [['', '// one\n// two\n']], [0, 1, 0]],
      ['a new error', [['two()', 'bad(2)']], [1, 1, 0]],
      ['the old line edited in place', [['(1)', '(secret)']], [1, 0, 1]],
      ['the old line duplicated', [['three', `${LINE}three`]], [1, 1, 0]],
      ['an unrelated edit beside an old error', [['two', 'deux']], [0, 1, 0]],
      ['the error removed', [['bad(1)', 'good()']], [0, 0, 1]],
      ['the line reindented', [['let', '  let']], [0, 1, 0]],
      [
        'the line moved',
        [
          [LINE, ''],
          ['four();\n', `four();\n${LINE}`],
        ],
        [1, 0, 1],
      ],
      [
        'one error traded for another',
        [
          [LINE, ''],
          ['four()', 'bad(4)'],
        ],
        [1, 0, 1],
      ],
    ])('%s', (_, edits, counts) => expect(delta(OLD, edits, { spans }).counts).toEqual(counts));

    test('an edit elsewhere on the line is inside a finding only when that has no span', () => {
      for (const edit of [
        ["'q'", '"é"'],
        ['(1);', '(1); more();'],
      ]) {
        expect(delta(OLD, [edit], { spans }).counts).toEqual(spans ? [0, 1, 0] : [1, 0, 1]);
      }
    });

    test('of two duplicates, the one that was added is the new one', () => {
      expect(delta(OLD, [['', `${LINE}zero();\n`]], { spans }).introduced).toMatchObject([{ line: 1 }]);
    });
  });

  test('lines prepended: delta 0, absolute 1', () => {
    const result = delta(OLD, [['', '\n']]);
    expect([vetoing(result, 'delta').length, vetoing(result, 'absolute').length]).toEqual([0, 1]);
  });

  test.each(['L%: Bad call', 'Bad call (line %)', 'Bad call on line % column 3', 'See a.js:%:1'])('%s', (form) => {
    expect(delta(OLD, [['', '\n']], { message: (line) => form.replace('%', line) }).counts).toEqual([0, 1, 0]);
  });

  test('any other number in a message counts', () => {
    expect(delta(OLD, [['', '\n']], { message: (line) => `Complexity ${line}` }).counts).toEqual([1, 0, 1]);
  });

  test('an edit on a continuation line', () => {
    expect(delta('bad(\n  one,\n  two\n);\n', [['two', 'secret']]).counts).toEqual([1, 0, 1]);
  });

  test('a warning that became an error is introduced, the reverse is not, and a new warning does not veto', () => {
    expect(delta(`// lenient\n${OLD}`, [['lenient', 'strict']]).counts).toEqual([1, 0, 1]);
    const result = delta(OLD, [
      ['', '// lenient\n'],
      ['two()', 'bad(2)'],
    ]);
    expect([result.counts, vetoing(result, 'absolute')]).toEqual([[1, 1, 0], []]);
  });

  test('a new file is all introduced, a deleted one all resolved, and a renamed one keeps its legacy', () => {
    const operation = (kind, more) => ({ operations: [{ kind, path: 'a.js', ...more }] });
    expect(delta(null, [['', OLD]], operation('create')).counts).toEqual([1, 0, 0]);
    expect(delta(OLD, [], operation('delete')).counts).toEqual([0, 0, 1]);
    expect(delta(OLD, [['one', 'un']], operation('rename', { to: 'b.js' })).counts).toEqual([0, 1, 0]);
  });

  test("a scanner's own edit inside its old finding vetoes only if that rule's errors grow", () => {
    const inside = ['(1)', '("1")'];
    expect(delta(OLD, [inside], { isOwnWork: () => true }).counts).toEqual([0, 1, 0]);
    expect(delta(OLD, [inside], { isOwnWork: () => false }).counts).toEqual([1, 0, 1]);
    expect(delta(OLD, [inside, ['four()', 'bad(4)']], { isOwnWork: () => true }).counts).toEqual([2, 0, 1]);
    expect(
      delta(
        OLD,
        [
          ['bad(1)', 'good()'],
          ['four()', 'bad(4)'],
        ],
        { isOwnWork: () => true },
      ).counts,
    ).toEqual(kind === 'edits' ? [1, 0, 1] : [0, 1, 0]);
  });

  test("a scanner's own fix may move its findings", () => {
    const sorted = [[`${LINE}two();\nthree();\n`, `two();\nthree();\n${LINE}`]];
    expect([true, false].map((isOwn) => delta(OLD, sorted, { isOwnWork: () => isOwn }).counts)).toEqual([
      [0, 1, 0],
      [1, 0, 1],
    ]);
    const merged = [
      ['bad(1)', ''],
      ['four()', 'four() || bad(1)'],
    ];
    expect(delta(OLD, merged, { isOwnWork: () => true }).counts).toEqual([0, 1, 0]);
  });

  test("a scanner's own fix may split its finding in two, if another of that rule goes", () => {
    const edits = [
      ['1, 2', '1); bad(2'],
      ['bad(3)', 'good()'],
    ];
    expect(delta('bad(1, 2);\nbad(3);\n', edits, { isOwnWork: () => true }).counts).toEqual([0, 2, 1]);
    expect(delta('bad(1, 2);\nbad(3);\n', [edits[0]], { isOwnWork: () => true }).introduced).toHaveLength(2);
  });

  test('a formatter that rewrites every line leaves old findings legacy', () => {
    const text = Array.from({ length: 3000 }, (_, index) => `f('${index}'); bad(${index});\n`).join('');
    expect(delta(text, [[text, `// header\n${text.replaceAll("'", '"')}`]]).counts).toEqual([0, 3000, 0]);
  });
});

test('an error caused in an untouched file counts, and its old ones do not', () => {
  const [old, caused] = lint('user.js', Buffer.from('bad(1);\nbad(2);\n'), {});
  expect(compare([old], [old, caused], [changeOf(OLD, [['one', 'un']])])).toEqual({
    introduced: [caused],
    legacy: [old],
    resolved: [],
  });
});
