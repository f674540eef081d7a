import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { bisect } from '../../src/plans/bisect/bisect.ts';
import { mentionsIn, suspectsAt } from '../../src/plans/bisect/suspects.ts';
import { withNeeds } from '../../src/plans/selection.ts';

const numbers = (count, from = 0) => Array.from({ length: count }, (_, index) => from + index);
const plain = (count) => numbers(count).map((n) => ({ n, edits: [] }));
const log = (n) => Math.ceil(Math.log2(n));
const NOBODY = { onLines: [], inFiles: [] };

/** Runs a search against `fails(selection, run)`, which returns true or the suspects that its output names. */
function search(fixes, fails, budget = { runs: 1000 }) {
  const asking = bisect({ fixes, budget, suspectsOf: (failure) => (failure === true ? NOBODY : failure) });
  const runs = [];
  let next = asking.next();
  while (!next.done) {
    const { selection, purpose } = next.value;
    expect(withNeeds(fixes, selection).size).toBe(selection.size);
    const failure = fails(selection, runs.length) || null;
    runs.push({ selection, failure, purpose });
    next = asking.next({ failure, milliseconds: 1000 });
  }
  const { passed, convictions = [] } = next.value;
  if (passed?.size) expect(runs.at(-1)).toEqual({ selection: passed, failure: null, purpose: 'verify' });
  return { ...next.value, runs: runs.length, vetoed: convictions.flatMap(({ unit }) => unit).sort((a, b) => a - b) };
}

describe('the number of runs', () => {
  test.each([1, 2, 3, 8, 33])('one culprit, anywhere among %i', (n) => {
    for (const culprit of numbers(n)) {
      const result = search(plain(n), (selection) => selection.has(culprit));
      expect([result.vetoed, result.passed.size]).toEqual([[culprit], n - 1]);
      expect(result.runs).toBeLessThanOrEqual(log(n) + 6);
    }
  });

  test.each([1, 2, 7, 8, 16])('a named file with %i fixes, whether its line is right, wrong or absent', (n) => {
    const inFiles = numbers(n, 100);
    for (const culprit of inFiles) {
      for (const onLines of [[], [culprit], [100], [99 + n]]) {
        const result = search(plain(300), (selection) => selection.has(culprit) && { onLines, inFiles });
        expect(result.vetoed).toEqual([culprit]);
        expect(result.runs).toBeLessThanOrEqual(onLines[0] === culprit ? 6 : log(n) + 6);
      }
    }
  });

  test('several culprits', async () => {
    await fc.assert(
      fc.property(fc.subarray(numbers(40), { minLength: 1 }), (culprits) => {
        const result = search(plain(40), (selection) => culprits.some((n) => selection.has(n)));
        expect(result.vetoed).toEqual(culprits);
        expect(result.runs).toBeLessThanOrEqual(culprits.length * (log(40) + 6));
      }),
      { numRuns: 30 },
    );
  });

  test('of a pair that fails only together, one lands', () => {
    for (const b of numbers(16)) {
      for (const a of numbers(b)) {
        const result = search(plain(16), (selection) => selection.has(a) && selection.has(b));
        expect(result.convictions).toEqual([{ unit: [b], partners: [a], failure: true }]);
        expect(result.runs).toBeLessThanOrEqual(2 * log(16) + 8);
      }
    }
  });
});

describe('verdicts', () => {
  test('output that names the wrong file does not mislead it', () => {
    const result = search(plain(50), (selection) => selection.has(40) && { onLines: [3], inFiles: [2, 3, 4] });
    expect(result.vetoed).toEqual([40]);
  });

  test('three that fail only together, and a limit that many fixes pass', () => {
    const triple = search(plain(30), (selection) => [3, 11, 20].every((n) => selection.has(n)));
    expect(triple.convictions).toMatchObject([{ unit: [20], partners: [11, 3] }]);
    expect(search(plain(12), (selection) => selection.size > 10).passed.size).toBe(10);
  });

  test('a group goes whole, and a fix goes with what it needs but not the other way round', () => {
    const fixes = plain(10);
    fixes[2].group = fixes[8].group = 'patch';
    fixes[1].needs = [5];
    fixes[5].needs = [6];
    const result = search(fixes, (selection) => selection.has(8) || selection.has(5));
    expect(result.vetoed).toEqual([2, 5, 8]);
    expect([...result.passed]).toEqual([0, 3, 4, 6, 7, 9]);
  });

  test('a fix that a later one mends is not vetoed', () => {
    const result = search(plain(16), (selection) => (selection.has(2) && !selection.has(14)) || selection.has(9));
    expect(result.vetoed).toEqual([9]);
  });

  test('a gate that fails without any fix, from the start or from any later run on, blames none', () => {
    expect(search(plain(20), () => true)).toMatchObject({ kind: 'broken', runs: 2 });
    for (const from of numbers(8, 2)) {
      expect(search(plain(20), (selection, run) => run >= from || selection.has(13)).kind).toBe('broken');
    }
  });

  test('a flaky gate convicts no fix, whichever two runs it fails', () => {
    for (const first of numbers(12)) {
      for (const second of numbers(12, 2)) {
        if (first === 1) continue;
        const isFlake = (run) => run === first || run === second;
        const result = search(plain(20), (selection, run) => isFlake(run) || selection.has(13));
        if (result.kind !== 'broken') expect([result.vetoed, result.passed.size]).toEqual([[13], 19]);
      }
    }
    for (const fails of [(run) => run === 0, (run) => run % 2 === 0]) {
      for (const n of [1, 2, 20]) expect(search(plain(n), (_, run) => fails(run)).passed.size).toBe(n);
    }
  });

  test('any budget ends with a verified subset, and the rest undecided', () => {
    const fails = (selection) => selection.has(40) || selection.has(55);
    for (const runs of numbers(30, 2)) {
      const result = search(plain(64), fails, { runs });
      expect(result.runs).toBeLessThanOrEqual(runs);
      expect(result.passed.size + result.undecided.size + result.vetoed.length).toBe(64);
      expect([40, 55]).toEqual(expect.arrayContaining(result.vetoed));
      if (runs >= 5) expect(result.passed.size).toBeGreaterThanOrEqual(32);
    }
    expect(search(plain(64), fails, { runs: 100, seconds: 3 })).toMatchObject({
      runs: 5,
      passed: new Set(numbers(32)),
    });
  });

  test('out of budget, all but the named file lands', () => {
    const inFiles = numbers(10, 5);
    const result = search(plain(64), (selection) => selection.has(9) && { onLines: [], inFiles }, { runs: 4 });
    expect([...result.undecided]).toEqual(inFiles);
  });
});

describe('what output names', () => {
  const FILES = ['src/a.js', 'lib/a.js', 'my dir/é.py', 'b.ts'];
  test.each([
    ['    at f (/home/x/repo/src/a.js:12:3)', [['src/a.js', [12]]]],
    ['  File "/r/my dir/é.py", line 7, in <module>', [['my dir/é.py', [7]]]],
    ['b.ts(4,2): error TS1005', [['b.ts', [4]]]],
    ['Cannot load b.ts.', [['b.ts', []]]],
    ['./a.js:2', FILES.slice(0, 2).map((file) => [file, [2]])],
    ['test/a.js:1 data.js src/a.json b.ts.map lib.ts', []],
  ])('%s', (output, expected) => expect([...mentionsIn(output, FILES)]).toEqual(expected));

  test('a line is one of the changed file, and points at fixes of every round', () => {
    const edit = (start, end, text) => [{ path: 'a', start, end, text }];
    const fixes = [
      { n: 0, edits: edit(0, 1, 'x\nx\nx') },
      { n: 1, edits: edit(4, 5, 'yy') },
      { n: 2, edits: edit(8, 9, 'z') },
      { n: 3, edits: edit(9, 10, 'w'), round: 1, needs: [1] },
    ];
    const plan = { fixes, files: new Map([['a', { bytes: Buffer.from('a;\n b;\n c;\n'), mode: 0o644 }]]) };
    expect(suspectsAt(plan, new Set([0, 1, 2, 3]), new Map([['a', [4]]]))).toEqual({
      onLines: [1, 3],
      inFiles: [0, 1, 2, 3],
    });
  });
});
