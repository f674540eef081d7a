// Seeded properties of the three things that follow text through edits: fixes, rejections and undo.
import { describe, expect, test } from 'vitest';
import { attempt, FixError } from '../../src/core/errors.ts';
import { Alignment } from '../../src/core/text/alignment.ts';
import { applyEdits } from '../../src/core/text/apply.ts';
import { Haystack } from '../../src/core/text/haystack.ts';
import { relocate } from '../../src/core/text/locate.ts';
import { OutlinedText } from '../../src/core/text/outline.ts';
import { WordFollower } from '../../src/core/text/word-trace.ts';
import { remainder } from '../../src/plans/remainder.ts';
import { render } from '../../src/plans/render.ts';
import { Reversal } from '../../src/plans/reversal.ts';
import { withDependants, withNeeds } from '../../src/plans/selection.ts';
import { seeded } from '../support/seeded.ts';

const COMMON = ['var x = 1;', 'var y = "é😀";', '}', ''];

/** A file of line objects, and a later version in which each surviving line is the same object. */
function history(seed, { deletes }) {
  const { below, pick } = seeded(seed);
  let unique = 0;
  const line = () => ({ text: below(2) ? pick(COMMON) : `call(${unique++});` });
  const old = Array.from({ length: 3 + below(25) }, line);
  const now = [...old];
  for (let edits = 1 + below(3); edits; edits--) {
    const at = below(now.length + 1);
    const from = below(old.length);
    const copy = () => old.slice(from, from + 1 + below(4)).map(({ text }) => ({ text }));
    if (deletes) now.splice(at, 1 + below(3), ...(below(2) ? [{ text: `other(${unique++});` }] : []));
    else now.splice(at, 0, ...(below(2) ? [line()] : copy()));
  }
  const [bom, end] = [pick(['', '\ufeff']), pick(['\n', '\r\n'])];
  const bytesOf = (lines) => Buffer.from(`${bom}// top${end}${lines.map(({ text }) => text + end).join('')}`);
  return { old, now, before: bytesOf(old), after: bytesOf(now) };
}

describe.each([{ deletes: false }, { deletes: true }])('after edits with %o', (kind) => {
  test('a fix moves to its own line or goes stale', () => {
    let [moved, all] = [0, 0];
    for (let seed = 0; seed < 1500; seed++) {
      const { old, now, before, after } = history(seed, kind);
      const [source, target] = [new Haystack(before), new Haystack(after)];
      old.forEach((line, index) => {
        if (line.text.length < 5) return;
        const start = source.lines.startOf(index + 1) + 2;
        const found = attempt(() => relocate(source, { start, end: start + (seed % 3) }, target));
        all++;
        if (found instanceof FixError) return;
        moved++;
        const landedOn = now[target.lines.indexAt(found.start) - 1];
        expect(landedOn, `seed ${seed}`).toBe(line);
      });
    }
    expect(moved / all).toBeGreaterThan(0.7);
  });

  test('a rejected line is among those that are held, and mostly alone', () => {
    let [alone, all] = [0, 0];
    for (let seed = 0; seed < 1500; seed++) {
      const { old, now, before, after } = history(seed, kind);
      const alignment = new Alignment(new OutlinedText(before).outline, new OutlinedText(after).outline);
      old.forEach((line, index) => {
        if (!line.text.includes('var') || !now.includes(line)) return;
        const held = [...new Set(alignment.of(index + 1).flat())].map((at) => now[at - 1]);
        all++;
        expect(held, `seed ${seed}`).toContain(line);
        if (held.length === 1) alone++;
      });
    }
    expect(alone / all).toBeGreaterThan(0.8);
  });
});

test('an offset is followed into a replacement that repeats its text, and known to be gone when that is', () => {
  const before = Buffer.from("use(a == 1, 'b', c == 2);\nvar d;\nvar e;\n");
  const { bytes, map } = applyEdits(before, [{ start: 0, end: 33, text: 'use(\n  a === 1,\n  "b",\n  c == 2,\n);\n' }]);
  const trace = new WordFollower(before, bytes, map);
  const at = bytes.indexOf('c == 2');
  expect(trace.follow({ start: before.indexOf('c == 2'), end: before.indexOf('c == 2') })).toEqual({
    start: at,
    end: at,
  });
  const rangeOf = (text) => ({ start: before.indexOf(text), end: before.indexOf(text) + text.length });
  expect(["'b'", 'var d', 'var e'].map((text) => trace.isGone(rangeOf(text)))).toEqual([false, true, false]);
});

/** Two rounds of fixes to one file, the second also within what the first wrote. */
function twoRounds({ below }) {
  const base = Buffer.from(Array.from({ length: 12 }, (_, line) => `word${line} other${line} last${line}\n`).join(''));
  const plan = { files: new Map([['f', { bytes: base, mode: 0o644 }]]), fixes: [] };
  for (const round of [0, 1]) {
    const text = render(plan, new Set(plan.fixes.map(({ n }) => n)))[0]?.after.bytes ?? base;
    for (const { 0: word, index: start } of text.toString().matchAll(/\w+/g)) {
      if (below(3)) continue;
      const n = plan.fixes.length;
      const needs = word.startsWith('new') ? [Number(word.slice(3))] : undefined;
      plan.fixes.push({
        n,
        round,
        needs,
        edits: [{ path: 'f', start, end: start + word.length, text: below(5) ? `new${n}` : '' }],
      });
    }
  }
  return plan;
}

test('undoing any selection, of any landings and rounds, gives the bytes that the other fixes alone would', () => {
  for (let seed = 0; seed < 500; seed++) {
    const random = seeded(seed);
    const plan = twoRounds(random);
    const all = plan.fixes.map(({ n }) => n);
    const first = withNeeds(
      plan.fixes,
      all.filter(() => random.below(2)),
    );
    const rest = remainder(plan, first, new Set());
    const second = new Set(all.filter((n) => !first.has(n)));
    const later = render(rest, second).map(({ before, after, map }) => ({
      before: before.bytes,
      after: after.bytes,
      map,
    }));
    const header = seed % 2 ? 'mine\nand\n' : '';
    const bytesWith = (selection) =>
      `${render(plan, new Set(selection))[0]?.after.bytes ?? plan.files.get('f').bytes}${header}`;
    const wanted = withDependants(
      plan.fixes,
      all.filter(() => seed % 3 === 0 || random.below(2)),
    );

    const reversal = new Reversal(
      () => ({ bytes: Buffer.from(bytesWith(all)), mode: 0o644 }),
      () => true,
    );
    for (const [landed, applied, changes] of [
      [rest, second, []],
      [plan, first, later],
    ])
      reversal.takeBack(
        { plan: landed, applied, laterChanges: () => changes },
        [...wanted].filter((n) => applied.has(n)),
      );
    const undoing = reversal.finish();
    const undone = new Set(undoing.fixes.map(({ n }) => n));
    expect(reversal.skips, `seed ${seed}`).toEqual([]);
    expect(undone).toEqual(wanted);
    expect(`${render(undoing, undone)[0]?.after.bytes ?? bytesWith(all)}`).toBe(
      bytesWith(all.filter((n) => !wanted.has(n))),
    );
  }
});
