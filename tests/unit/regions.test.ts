import fs from 'node:fs';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { FixError } from '../../src/core/errors.ts';
import { sha256 } from '../../src/core/hash.ts';
import { applyEdits } from '../../src/core/text/apply.ts';
import { Haystack } from '../../src/core/text/haystack.ts';
import { locate } from '../../src/core/text/locate.ts';
import { hunksOf, unifiedDiff } from '../../src/core/text/unified-diff.ts';
import { generatedRegions } from '../../src/plans/generated.ts';
import { reconcile } from '../../src/plans/reconcile.ts';
import { render, resultingFiles } from '../../src/plans/render.ts';
import { Repo } from '../support/repo.ts';

const edit = (start, end, text) => ({ start, end, text });
const apply = (text, edits, guarded) => applyEdits(Buffer.from(text), edits, guarded).bytes.toString();

describe('applying edits', () => {
  test('every range addresses the original bytes, and ranges may touch', () => {
    expect(apply('é one two', [edit(7, 10, '2'), edit(0, 2, '😀'), edit(3, 6, ''), edit(6, 7, '+')])).toBe('😀 +2');
  });

  test.each([
    ['overlap', [edit(0, 3, 'a'), edit(2, 5, 'b')]],
    ['are nested', [edit(0, 5, 'a'), edit(1, 2, 'b')]],
    ['are nested', [edit(0, 5, 'a'), edit(0, 2, 'b')]],
    ['are duplicates', [edit(1, 2, 'a'), edit(1, 2, 'a')]],
    ['are duplicates', [edit(1, 1, 'a'), edit(1, 1, 'a')]],
    ['ambiguous place', [edit(1, 1, 'a'), edit(1, 1, 'b')]],
    ['ambiguous place', [edit(0, 4, 'a'), edit(2, 2, 'b')]],
    ['ambiguous place', [edit(0, 4, 'a'), edit(4, 4, 'b')]],
    ['splits a character', [edit(7, 7, 'a')]],
    ['splits a character', [edit(5, 8, 'a')]],
    ['not within', [edit(10, 11, 'a')]],
    ['not within', [edit(3, 2, 'a')]],
    ['surrogate', [edit(0, 1, '\ud83d')]],
  ])('refuses edits that %s', (cause, edits) => {
    expect(() => apply('abcdef😀', edits)).toThrow(cause);
  });

  test('refuses a protected region, insertions at its edge included', () => {
    const guarded = [{ start: 2, end: 4, reason: 'it is protected' }];
    for (const touching of [edit(1, 3, ''), edit(3, 3, 'x'), edit(2, 2, 'x'), edit(0, 6, '')]) {
      expect(() => apply('abcdef', [touching], guarded)).toThrow('it is protected');
    }
    expect(apply('abcdef', [edit(0, 2, ''), edit(4, 5, 'E')], guarded)).toBe('cdEf');
  });

  test('the position map finds unchanged bytes, and no others', () => {
    const { map } = applyEdits(Buffer.from('aaa bbb ccc'), [edit(0, 3, 'A'), edit(8, 8, '>>')]);
    expect(map.exact({ start: 4, end: 7 })).toEqual({ start: 2, end: 5 });
    expect(map.exact({ start: 2, end: 5 })).toBeInstanceOf(FixError);
    expect(map.exact({ start: 8, end: 8 })).toBeInstanceOf(FixError);
    expect(map.follow({ start: 1, end: 11 })).toEqual({ start: 0, end: 11 });
    expect(map.invert().exact({ start: 9, end: 11 })).toEqual({ start: 9, end: 11 });
  });
});

describe('locating a region', () => {
  const region = (start, original, before, after, search = { start: 0, end: 1000 }) => ({
    range: { start, end: start + Buffer.byteLength(original) },
    original,
    expectedRegionHash: sha256(original),
    anchors: before === undefined ? undefined : { before, after, search },
  });
  const startIn = (text, wanted, unchanged = false) => locate(new Haystack(Buffer.from(text)), wanted, unchanged).start;

  test('the stated range comes first, even where the text occurs twice', () => {
    expect(startIn('f(x) f(x)', region(7, 'x', 'f(', ')'))).toBe(7);
  });

  test('a shifted region is found by its one anchored match', () => {
    expect(startIn('// é\ng(x) f(x)', region(2, 'x', 'f(', ')'))).toBe(13);
  });

  test('a repeated token that slid into the range is not taken for the region', () => {
    expect(startIn('g(x) f(x)', region(2, 'x', 'f(', ')'))).toBe(7);
    expect(() => startIn('g(x) f(x)', region(2, 'x'))).toThrow('no anchors');
    expect(startIn('g(x) f(x)', region(2, 'x'), true)).toBe(2);
  });

  test('an insertion follows its anchors, and without them needs an unchanged file', () => {
    expect(startIn('new\na = 1\n', region(5, '', 'a = 1', '\n'))).toBe(9);
    expect(() => startIn('new\na = 1\n', region(5, ''))).toThrow('no anchors');
  });

  test.each([
    ['changed', 'xx f(y)', 'has changed'],
    ['only similar', 'xx f( x)', 'has changed'],
    ['in another Unicode form', 'xx f(ｘ)', 'has changed'],
    ['ambiguous', 'xx f(x) f(x)', 'more than one place'],
  ])('a region that is %s is stale', (_case, text, cause) => {
    expect(() => startIn(text, region(2, 'x', 'f(', ')'))).toThrow(cause);
  });

  test('overlapping matches count separately, and only matches wholly inside the window count', () => {
    expect(() => startIn('bbaaaa', region(1, 'a', 'a', 'a'))).toThrow('more than one place');
    expect(startIn('xx f(x) f(x)', region(2, 'x', 'f(', ')', { start: 0, end: 11 }))).toBe(5);
  });

  test('the hash and the width must be those of the exact original bytes', () => {
    expect(() => startIn('a\r\n', { ...region(0, 'a\r\n'), expectedRegionHash: sha256('a\n') }, true)).toThrow('hash');
    expect(() => startIn('é', { ...region(0, 'é'), range: { start: 0, end: 1 } }, true)).toThrow('2 bytes');
  });

  test('a large file, searched through its line index, gives the same places', () => {
    const text = Array.from({ length: 5000 }, (_, index) => `line ${index % 4000}\n`).join('');
    expect(startIn(text, region(3, '2500', '\nline ', '\n', { start: 0, end: 1e6 }))).toBe(text.indexOf('2500'));
    expect(() => startIn(text, region(3, '500', '\nline ', '\n', { start: 0, end: 1e6 }))).toThrow('more than one');
  });
});

describe('generated regions', () => {
  const textsOf = (path, text) =>
    generatedRegions(path, Buffer.from(text)).map(({ start, end }) => `${Buffer.from(text).subarray(start, end)}`);
  const [OPEN, CLOSE] = ['<!-- doc-bridge:generated hash=ab12 -->\n', '<!-- /doc-bridge:generated -->\n'];

  test('cover whole lines with their markers, also within one HTML block', () => {
    expect(textsOf('a.md', `é\n\n${OPEN}\ntext\n\n${CLOSE}\nafter\n`)).toEqual([`${OPEN}\ntext\n\n${CLOSE}`]);
    expect(textsOf('a.md', `<div>\n${OPEN}text\n${CLOSE}</div>\n`)).toEqual([`${OPEN}text\n${CLOSE}`]);
  });

  test('a second opener ends the first, an unclosed one runs to the end, and a stray closer is ignored', () => {
    expect(textsOf('a.mdx', `${CLOSE}${OPEN}a\n${OPEN}b\n`)).toEqual([`${OPEN}a\n`, `${OPEN}b\n`]);
  });

  test('a marker in a code fence or a string marks nothing', () => {
    expect(textsOf('a.md', `\`\`\`\n${OPEN}\`\`\`\n`)).toEqual([]);
    expect(textsOf('a.js', "const marker = '// remedy:generated';\n")).toEqual([]);
  });

  test('a comment marks one in code, and names its generator', () => {
    const regions = generatedRegions(
      'a.py',
      Buffer.from('a\n# remedy:generated by=make api\nb\n# /remedy:generated\nc\n'),
    );
    expect(regions).toMatchObject([{ start: 2, end: 55, generator: 'make api' }]);
  });
});

describe('the displayed patch', () => {
  const pieces = fc.array(
    fc.constantFrom('a', 'b', 'line\n', '\n', '\r\n', '\r', '😀', 'é', '\t', '-- ', '\\', '\u2028'),
    { maxLength: 60, size: 'max' },
  );
  const files = fc.record({
    bom: fc.boolean(),
    pieces,
    edits: fc.array(
      fc.tuple(
        fc.nat(),
        fc.nat(4),
        pieces.map((all) => all.slice(0, all.length % 4).join('')),
      ),
      { maxLength: 8 },
    ),
  });

  function planOf(samples) {
    const names = (index) => [`f${index}.txt`, `dir ${index}/q"é.txt`, `100% #${index}.txt`][index % 3];
    const plan = { files: new Map(), fixes: [] };
    samples.forEach(({ bom, pieces, edits }, index) => {
      const all = bom ? ['\ufeff', ...pieces] : pieces;
      const offset = (count) => Buffer.byteLength(all.slice(0, count).join(''));
      plan.files.set(names(index), { bytes: Buffer.from(all.join('')), mode: 0o644 });
      for (const [at, width, text] of edits) {
        const first = at % (all.length + 1);
        plan.fixes.push({
          n: plan.fixes.length,
          edits: [{ path: names(index), start: offset(first), end: offset(first + width), text }],
        });
      }
    });
    return { files: plan.files, fixes: reconcile(plan.fixes).accepted };
  }

  test.each([1, 2, 3])('reproduces the applied bytes under git apply (seed %i)', async (seed) => {
    const plan = planOf(await fc.sample(files, { seed, numRuns: 400 }));
    const selected = plan.fixes.filter(({ n }) => n % 5 !== seed);
    const changes = render(plan, new Set(selected.map(({ n }) => n)));
    const repo = new Repo(Object.fromEntries([...plan.files].map(([path, { bytes }]) => [path, bytes])), {
      git: false,
    });
    repo.git('apply', '--whitespace=nowarn', repo.report(changes.map(unifiedDiff).join('')));

    expect(changes.length).toBeGreaterThan(200);
    const results = resultingFiles(changes);
    for (const [path, { bytes }] of plan.files) {
      // The plainest statement of the result: splice from the end of the file.
      const edits = [
        ...new Map(
          selected
            .flatMap((fix) => fix.edits)
            .filter((each) => each.path === path)
            .map((each) => [JSON.stringify(each), each]),
        ).values(),
      ];
      const expected = edits
        .sort((a, b) => b.start - a.start || b.end - a.end)
        .reduce(
          (text, { start, end, text: inserted }) =>
            Buffer.concat([text.subarray(0, start), Buffer.from(inserted), text.subarray(end)]),
          bytes,
        );
      expect(`${results.get(path)?.bytes ?? bytes}`).toBe(`${expected}`);
      expect(repo.read(path)).toBe(`${expected}`);
    }
  });

  test('has a hunk for each distant change, and leaves out lines that a wide edit only repeats', () => {
    const lines = Array.from({ length: 30 }, (_, index) => `${index + 1}\n`).join('');
    const before = Buffer.from(lines);
    const { bytes, map } = applyEdits(before, [
      edit(0, before.length, lines.replace('2\n', 'two\n').replace('30\n', 'end')),
    ]);
    expect(hunksOf(before, bytes, map)).toEqual([
      { oldStart: 1, oldLines: 5, newStart: 1, newLines: 5, lines: [' 1', '-2', '+two', ' 3', ' 4', ' 5'] },
      {
        oldStart: 27,
        oldLines: 4,
        newStart: 27,
        newLines: 4,
        lines: [' 27', ' 28', ' 29', '-30', '+end', '\\ No newline at end of file'],
      },
    ]);
  });

  test('creates, deletes, renames and changes modes', () => {
    const contents = { gone: 'x\n', old: 'a\nb\n', script: '', 'empty-gone': '' };
    const plan = {
      files: new Map(Object.entries(contents).map(([path, text]) => [path, { bytes: Buffer.from(text), mode: 0o644 }])),
      fixes: [
        {
          edits: [],
          operations: [
            { kind: 'delete', path: 'gone' },
            { kind: 'delete', path: 'empty-gone' },
          ],
        },
        { edits: [{ path: 'old', ...edit(0, 1, 'A') }], operations: [{ kind: 'rename', path: 'old', to: 'new name' }] },
        {
          edits: [],
          operations: [
            { kind: 'mode', path: 'script', executable: true },
            { kind: 'create', path: 'empty' },
          ],
        },
        { edits: [{ path: 'a/made', ...edit(0, 0, 'hi') }], operations: [{ kind: 'create', path: 'a/made' }] },
      ].map((fix, n) => ({ ...fix, n })),
    };
    const repo = new Repo(contents, { git: false });
    repo.git(
      'apply',
      repo.report(
        render(plan, new Set([0, 1, 2, 3]))
          .map(unifiedDiff)
          .join(''),
      ),
    );
    const texts = Object.fromEntries(Object.keys(repo.snapshot()).map((file) => [file, repo.read(file)]));
    expect(texts).toEqual({ 'a/made': 'hi', empty: '', 'new name': 'A\nb\n', script: '' });
    expect(fs.statSync(repo.path('script')).mode & 0o100).toBe(0o100);
  });
});

test('a large file is searched through its indexes with the result of a scan', () => {
  const text = Array.from({ length: 3000 }, (_, n) => `v${(n * 7919) % 2000} = ${n % 3};\n`).join('');
  const file = new Haystack(Buffer.from(text));
  for (let turn = 0; turn < 600; turn++) {
    const at = turn % 7 ? (turn * 131) % text.length : text.length - 9;
    const needle = text.slice(at, at + 1 + (turn % 29)) + (turn % 11 ? '' : '?');
    const start = turn % 2 ? 0 : turn * 50;
    const first = text.indexOf(needle, start);
    const expected = [first, first < 0 ? -1 : text.indexOf(needle, first + 1)].filter((offset) => offset >= 0);
    expect(file.find(Buffer.from(needle), { start, end: text.length })).toEqual(expected);
  }
});
