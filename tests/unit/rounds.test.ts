import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { EditHistory } from '../../src/findings/scan/file-versions.ts';
import { reconcile } from '../../src/plans/reconcile.ts';
import { remainder } from '../../src/plans/remainder.ts';
import { render } from '../../src/plans/render.ts';
import { withDependants, withNeeds } from '../../src/plans/selection.ts';

const text = fc.array(fc.constantFrom('a', 'b', '\n', 'é', '😀'), { maxLength: 4 }).map((parts) => parts.join(''));
const edit = fc.record({ file: fc.constantFrom('f', 'f', 'g'), at: fc.nat(), length: fc.nat(3), text });
const rounds = fc.array(fc.array(fc.array(edit, { minLength: 1, maxLength: 2 }), { maxLength: 5 }), { maxLength: 5 });
const picks = fc.array(fc.nat(), { maxLength: 4 });
const BASE = { f: 'one two\nthrée four\nfive', g: 'six 😀 seven\n' };

/** Makes each round's fixes on plain strings, one after another, as a linter's own fixer would. */
function planOf(specification) {
  const texts = { ...BASE };
  const history = new EditHistory();
  const fixes = [];
  const replaced = new Map();
  let n = 0;
  specification.forEach((proposed, round) => {
    const bytesOf = (file) => Buffer.from(texts[file]);
    const place = ({ file, at, length, text }) => {
      const characters = [...texts[file]];
      const from = at % (characters.length + 1);
      const [start, end] = [from, from + length].map((to) => Buffer.byteLength(characters.slice(0, to).join('')));
      return { path: file, start, end, text };
    };
    const { accepted } = reconcile(
      proposed
        .map((edits) => ({ n: n++, round, edits: edits.map(place) }))
        .filter(({ edits: [a, b] }) => !b || a.path !== b.path || a.end < b.start),
    );
    for (const fix of accepted) {
      fix.needs = fix.edits.flatMap((each) => history.touching(each.path, each));
      replaced.set(fix.n, fix.edits.map(({ path, start, end }) => bytesOf(path).toString('utf8', start, end)).sort());
    }
    history.add(round, accepted, bytesOf);
    const distinct = new Map(accepted.flatMap(({ edits }) => edits).map((each) => [JSON.stringify(each), each]));
    for (const { path, start, end, text } of [...distinct.values()].sort((a, b) => b.start - a.start || b.end - a.end))
      texts[path] = `${bytesOf(path).subarray(0, start)}${text}${bytesOf(path).subarray(end)}`;
    fixes.push(...accepted);
  });
  const files = new Map(Object.entries(BASE).map(([path, base]) => [path, { bytes: Buffer.from(base), mode: 0o644 }]));
  return { plan: { files, fixes }, final: texts, replaced };
}

const all = ({ fixes }) => new Set(fixes.map(({ n }) => n));
const picked = ({ fixes }, indexes) => (fixes.length ? indexes.map((index) => fixes[index % fixes.length].n) : []);
const written = (texts, plan, selection) => ({
  ...texts,
  ...Object.fromEntries(render(plan, selection).map(({ path, after }) => [path, after.bytes.toString()])),
});
const holds = (...property) => fc.assert(fc.property(...property), { numRuns: Number(process.env.RUNS ?? 1500) });

describe('a plan of several rounds', () => {
  test('renders to what making its rounds in turn gives', async () => {
    await holds(rounds, (specification) => {
      const { plan, final } = planOf(specification);
      expect(written(BASE, plan, all(plan))).toEqual(final);
    });
  });

  test('lands in any parts that hold their needs, and ends on the same bytes', async () => {
    await holds(rounds, fc.array(picks, { maxLength: 4 }), (specification, parts) => {
      const { plan, final } = planOf(specification);
      let [rest, texts] = [plan, BASE];
      for (const part of parts) {
        const selection = withNeeds(rest.fixes, picked(rest, part));
        texts = written(texts, rest, selection);
        rest = remainder(rest, selection, new Set());
      }
      expect(written(texts, rest, all(rest))).toEqual(final);
    });
  });

  test('without some fixes and their dependants, is the selection of the others', async () => {
    await holds(rounds, picks, picks, (specification, toDrop, toLand) => {
      const { plan } = planOf(specification);
      const dropped = withDependants(plan.fixes, picked(plan, toDrop));
      const kept = { fixes: plan.fixes.filter(({ n }) => !dropped.has(n)) };
      const landed = withNeeds(plan.fixes, picked(kept, toLand));
      const rest = remainder(plan, landed, dropped);
      expect(written(written(BASE, plan, landed), rest, all(rest))).toEqual(written(BASE, plan, all(kept)));
    });
  });

  test('gives a fix the text that it was made for once only its needs have landed', async () => {
    await holds(rounds, fc.nat(), (specification, index) => {
      const { plan, replaced } = planOf(specification);
      for (const n of picked(plan, [index])) {
        const needs = withNeeds(plan.fixes, [n]);
        const others = new Set([...all(plan)].filter((other) => !needs.has(other)));
        needs.delete(n);
        const { files, fixes } = remainder(plan, needs, others);
        const old = fixes[0].edits.map(({ path, start, end }) => files.get(path).bytes.toString('utf8', start, end));
        expect(old.sort()).toEqual(replaced.get(n));
      }
    });
  });
});

describe('the causes of a finding that appeared', () => {
  const before = Buffer.from("import 'x' as old\nkeep\nuse old\n");
  const fix = (n, path, start, end, text) => ({ n, edits: [{ path, start, end, text }] });
  const history = new EditHistory();
  history.add(
    0,
    [fix(0, 'f', 7, 10, '"x"'), fix(1, 'f', 18, 22, 'KEEP'), fix(2, 'f', 23, 30, ''), fix(3, 'g', 0, 1, '')],
    () => before,
  );
  const causes = (effect) => [...new Set(history.causesOf(9, { since: 0, ...effect }))].sort();

  test('are the fixes at its place and those that removed its words', () => {
    expect(causes({ path: 'f', span: { start: 0, end: 17 }, text: 'import "x" as old' })).toEqual([0, 2]);
  });

  test('are all of its file when none of those explains it, and all of the plan when its file has none', () => {
    expect(causes({ path: 'f', span: { start: 0, end: 6 }, text: 'import' })).toEqual([0, 1, 2]);
    expect(causes({ path: 'h', span: { start: 0, end: 1 }, text: 'x' })).toEqual([0, 1, 2, 3]);
  });
});
