import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { shapeText } from '../../src/core/model/grouping.ts';
import { Lines } from '../../src/core/text/lines.ts';
import { excerptOf } from '../../src/plans/shapes/excerpt.ts';
import { shapesOf } from '../../src/plans/shapes/plan-shapes.ts';
import { dialectOf, tokenize } from '../../src/plans/shapes/tokens.ts';
import { Repo } from '../support/repo.ts';
import { eslintReport } from '../support/reports.ts';

/** Text in which `«old|new»` marks each edit, as a file and a fix. */
function marked(text, path = 'a.js', n = 0) {
  const edits = [];
  let base = '';
  text.split(/«([^|]*)\|([^»]*)»/).forEach((piece, index, pieces) => {
    const start = Buffer.byteLength(base);
    if (index % 3 === 1) edits.push({ path, start, end: start + Buffer.byteLength(piece), text: pieces[index + 1] });
    if (index % 3 !== 2) base += piece;
  });
  return { file: [path, { bytes: Buffer.from(base), mode: 0o644 }], fix: { n, edits } };
}

function shapes(texts, extension = 'js') {
  const cases = texts.map((text, n) => marked(text, `f${n}.${extension}`, n));
  return shapesOf({ files: new Map(cases.map(({ file }) => file)), fixes: cases.map(({ fix }) => fix) });
}

describe('shapes', () => {
  test.each([
    [
      'var → let',
      [
        '«var|let» a = 1;',
        '\ufeff«var|let» a',
        '  «var b|let b» = é;',
        'for («va|le»«r|t» i;;)',
        '«var x = f(1);|let x = f( 1 );»',
      ],
    ],
    [`'$A' → "$A"`, [`f(«'a'|"a"»)`, `é = «'it\\'s'|"it's"»`, `«'|"»two words«'|"»`, `«''|""»`]],
    ['== → ===', ['a «==|===» b', 'a ==«|=» b', '«a==1|a === 1»']],
    [', → ; var', ['var a«,|; var» b', 'var a«,\n  b, c|;\n  var b; var c»']],
    ["[ '$A' ] → . $A", ["a«['b']|.b»", "a«['delete']|.delete»"]],
    [
      '(indentation)',
      ['«  |    »a', '\ufeff«  |\t»a', '`${\n«|  »a}`', '// `\n«|  »a // `', 'a\n«|\t»b', 'a\r\n«\t|  »b'],
    ],
    ['(spacing)', ['function«| »()', 'a« |»;', 'a«  |»\n']],
    ['(line breaks)', ['a;« |\n»b', 'a«|\n»']],
  ])('%s, however the tool cut its edit', (expected, texts) => {
    expect(shapes(texts).map(({ parts }) => shapeText(parts))).toEqual([expected]);
  });

  test.each([
    ['another keyword', '«var|let» a', '«var|const» a'],
    ['a string whose text changes', `«'a'|"a"»`, `«'a'|"b"»`],
    ['a second change in the same fix', '«var a = 1|let a = 1»', '«var a = 1|let a = 2»'],
    ['white space inside a string', 'a «|  » b', "'a «|  » b'"],
    ['white space inside a template', 'a\n«|  »b', '`${a}\n«|  »b`'],
    ['code put into a template', '`a\n«b|c»`', '`a\n«b|${c}»`'],
    ['an invisible character', '«  |    »a', '«  |  \u200b»a'],
    ['code inside a template', "«'a'|`a`»", "«'a'|`a${run()}`»"],
    ['a line that joins a comment', 'a;«\n| »b', '// a«\n| »b'],
  ])('%s is an odd one out', (_, usual, odd) => {
    expect(shapes([usual, usual, odd]).map(({ members }) => members)).toEqual([[0, 1], [2]]);
  });

  test('within a shape, the fix that brings in a rare name comes first', () => {
    const [group] = shapes(['«!!a|Boolean(a)»', '«!!b|Boolean(b)»', '«!!c|launch(c)»']);
    expect(group.members).toEqual([2, 0, 1]);
  });

  test('prose has no keywords, and an apostrophe opens no string', () => {
    expect(shapes(["it's «for|of» Al's", '«teh|the»'], 'md')).toHaveLength(1);
  });

  test("a later round's fix is read in the text that earlier rounds wrote", () => {
    const { file, fix } = marked('«|// added\n»«var|let» a');
    const later = { n: 1, round: 1, edits: [{ path: 'a.js', start: 9, end: 12, text: 'const' }] };
    const found = shapesOf({ files: new Map([file]), fixes: [fix, later] });
    expect(shapeText(found[1].parts)).toBe('let → const');
  });

  test('file operations are part of a shape', () => {
    const { file, fix } = marked('«var|let» a');
    const fixes = [{ ...fix, operations: [{ kind: 'rename', path: 'a.js', to: 'b.js' }] }];
    expect(shapeText(shapesOf({ files: new Map([file]), fixes })[0].parts)).toBe('(renamed file)  …  var → let');
  });

  test('the lexer loses no character', async () => {
    const unit = fc.constantFrom(...'\'"`${}\\/*#\n a1.é', '😀');
    await fc.assert(
      fc.property(fc.string({ unit }), fc.constantFrom('a.js', 'a.py', 'a.c', 'a.md'), (text, path) => {
        expect(
          tokenize(text, dialectOf(path))
            .map((token) => token.text)
            .join(''),
        ).toBe(text);
      }),
    );
  });
});

describe('excerpts', () => {
  function shown(text) {
    const { file, fix } = marked(text);
    const [{ hunks }] = excerptOf(fix, () => new Lines(file[1].bytes));
    const spanText = ({ text: piece, changed }) => (changed ? `[${piece}]` : piece);
    return hunks.flat().map(({ sign, number, spans }) => `${number}${sign}${spans.map(spanText).join('')}`);
  }

  test('only the tokens that differ are marked, under the line numbers of the file', () => {
    expect(shown('1\n2\n3\n4\r\n«var é = 1;|let é = 1;»\r\n6')).toEqual([
      '2 2',
      '3 3',
      '4 4',
      '5-[var] é = 1;',
      '5+[let] é = 1;',
      '6 6',
    ]);
  });

  test('a line end is shown where nothing else changes', () => {
    expect(shown('a«|\n»')).toEqual(['1-a', '1+a[\n]']);
    expect(shown('a«\r|»\n')).toEqual(['1-a[\r\n]', '1+a[\n]']);
  });

  test('a very long diff says how much it leaves out', () => {
    const { file, fix } = marked(`«|${'a;\n'.repeat(2500)}»`);
    const [{ hunks, omitted }] = excerptOf(fix, () => new Lines(file[1].bytes));
    expect([hunks.flat().length, omitted]).toEqual([2000, 500]);
  });

  test('a minified line is cut around the change, and the change never is', () => {
    const [removed, added] = shown(`${'a;'.repeat(9000)}«b|${'c'.repeat(900)}»;${'d;'.repeat(9000)}`);
    expect(removed.length).toBeLessThan(500);
    expect(added).toContain(`[${'c'.repeat(900)}]`);
  });
});

test('the terminal lists shapes, and --shape selects in list, diff, reject and approve', async () => {
  const repo = new Repo({
    'a.js': "var a = 'x';\nvar b = '\x1b[2J';\n",
    'lib/b.js': `${'f();'.repeat(60)}var c = 3;\n`,
  });
  const token = await repo.plan(
    eslintReport(repo, [
      ['a.js', 'var', 'let', { rule: 'no-var' }],
      ['a.js', "'x'", '"x"', { rule: 'quotes' }],
      ['a.js', 'var', 'let', { rule: 'no-var', nth: 1 }],
      ['lib/b.js', 'var', 'const', { rule: 'no-var' }],
    ]),
  );
  const { stdout } = await repo.remedy('groups');
  expect(stdout).toMatch(/1 fix in 1 file: no-var\n +var → const[\s\S]*2 fixes.*\n +var → let[\s\S]*\+ let a = 'x';/);
  expect(stdout).toMatch(/\+ ….{30}const c = 3;/);
  const idOf = (shape) => new RegExp(`^(\\w+) .*\\n +${shape}`, 'm').exec(stdout)[1];
  const [usual, odd] = [idOf('var → let'), idOf('var → const')];

  expect((await repo.remedy('list', '--shape', odd, '--json')).json).toMatchObject([{ path: 'lib/b.js' }]);
  expect((await repo.remedy('diff', token, '--shape', odd)).stdout).not.toContain('a.js');
  expect(await repo.remedy('approve', token, '--shape', 'feedface')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('feedface'),
  });
  const { plans } = (await repo.remedy('reject', '--shape', odd, '--reason', 'wrong-fix', '--json')).json;
  const landed = await repo.remedy('approve', plans[0], '--shape', usual, '--json');
  expect(landed.json.outcomes).toEqual({ applied: 2, ready: 1, rejected: 1 });
  expect(repo.read('a.js')).toBe("let a = 'x';\nlet b = '\x1b[2J';\n");
});
