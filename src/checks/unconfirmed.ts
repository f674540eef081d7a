import { groupBy } from '../contracts/collections.js';
import type { Finding, PlanContent } from '../contracts/records.js';
import { footprintsOf } from '../planning/footprints.js';
import type { Clearance } from './examiner.js';

/** The fixes whose own scanner still reports their finding, at the same place, once the change is made. */
export function stillReported(
  plan: PlanContent,
  { selection, changes, results }: Clearance,
  findingsOf: (numbers: number[]) => ReadonlyMap<number, { finding: Finding }>,
): number[] {
  const footprints = footprintsOf(plan, selection);
  const changed = new Map(changes.map((change) => [change.path, change]));
  return results.flatMap(({ producer, delta }) => {
    if (!producer) return [];
    const left = groupBy([...delta.introduced, ...delta.legacy], ({ path, rule }) => `${path}\0${rule}`);
    const paths = new Set([...left.values()].map(([first]) => first?.path));
    const suspects = plan.fixes.filter(
      (fix) => selection.has(fix.n) && fix.producer === producer && fix.edits.some(({ path }) => paths.has(path)),
    );
    return [...findingsOf(suspects.map(({ n }) => n))].flatMap(([n, { finding }]) => {
      const { path, rule, span, remediations } = finding;
      const alike = left.get(`${path}\0${rule}`);
      if (!alike) return [];
      const edits = remediations[0]?.edits.filter((edit) => edit.path === path) ?? [];
      const map = changed.get(path)?.map;
      if (!span || !map || !edits.length) return alike.some(({ range }) => !range) ? [n] : [];
      // The finding's offsets are those of its scan, so it is placed by its distance from its fix.
      const own = footprints(path).filter((footprint) => footprint.n === n);
      const first = (ranges: readonly { start: number }[]): number => Math.min(...ranges.map(({ start }) => start));
      const at = Math.max(0, first(own) + span.start - first(edits));
      const now = map.follow({ start: at, end: at + 1 });
      const from = Math.min(now.start, map.follow({ start: 0, end: at }).end);
      const isThere = alike.some(
        ({ range, hasSpan }) => range && range.start <= now.end && from <= (hasSpan ? range.start : range.end),
      );
      return isThere ? [n] : [];
    });
  });
}
