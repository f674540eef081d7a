// Finds the fixes that have not made their finding go away.
import { type Finding, numbersOf, type PlanContent, type PositionMap, type Range } from '../../core/index.ts';
import { ownedEditsByFile } from '../../plans/render.ts';
import { type OwnedEdit, Weave } from '../../plans/weave.ts';
import type { Clearance } from './examiner.ts';

/**
 * Where a finding's start can be after the change. Its offsets are those of its scan, so it is placed by its fix.
 * @param lead how far it starts after the fix's first edit
 * @param made what that edit has become
 */
function startAfter({ edit, round }: OwnedEdit, lead: number, made: Range, map: PositionMap): Range {
  if (!round) {
    const at = edit.start + lead;
    const { start, end } = map.follow({ start: at, end: at + 1 });
    return { start: Math.min(start, map.follow({ start: 0, end: at }).end), end };
  }
  const beyond = lead < 0 ? made.start + lead : made.end + lead - (edit.end - edit.start);
  return lead < 0 || beyond > made.end ? { start: beyond, end: beyond + 1 } : made;
}

/** The fixes whose own scanner still reports their finding, at the same place, once the change is made. */
export function stillReported(
  plan: PlanContent,
  { selection, changes, results }: Clearance,
  findingsOf: (numbers: number[]) => ReadonlyMap<number, { finding: Finding }>,
): number[] {
  const ownedEdits = ownedEditsByFile(plan.fixes);
  const changed = new Map(changes.map((change) => [change.path, change]));
  const known = new Map<string, Map<number, [OwnedEdit, Range]>>();
  const firstEditsIn = (path: string): Map<number, [OwnedEdit, Range]> =>
    known.getOrInsertComputed(path, () => {
      const weave = new Weave(plan.files.get(path)?.bytes.length ?? 0, ownedEdits.get(path) ?? []);
      const made = [...weave.spans(({ owners }) => owners.some((n) => selection.has(n)))];
      made.sort(([a], [b]) => b.edit.start - a.edit.start);
      return new Map(made.flatMap((entry) => entry[0].owners.map((n) => [n, entry] as const)));
    });
  return results.flatMap(({ producer, delta }) => {
    if (!producer) return [];
    const left = Map.groupBy([...delta.introduced, ...delta.legacy], ({ path, rule }) => `${path}\0${rule}`);
    const intact = new Set(delta.legacy.filter(({ isRewritten }) => !isRewritten));
    const paths = new Set([...left.values()].map(([first]) => first?.path));
    const own = plan.fixes.filter((fix) => selection.has(fix.n) && fix.producer === producer);
    const suspects = own.filter(({ edits }) => edits.some(({ path }) => paths.has(path)));
    return [...findingsOf(numbersOf(suspects))].flatMap(([n, { finding }]) => {
      const { path, rule, span, remediations } = finding;
      const alike = left.get(`${path}\0${rule}`);
      if (!alike) return [];
      const edits = remediations[0]?.edits.filter((edit) => edit.path === path) ?? [];
      const map = changed.get(path)?.map;
      const first = firstEditsIn(path).get(n);
      if (!span || !map || !first) return alike.some(({ range }) => !range) ? [n] : [];
      const now = startAfter(first[0], span.start - Math.min(...edits.map(({ start }) => start)), first[1], map);
      // Where other fixes rewrote the text around it, `now` is wide. What the change left intact there is a neighbour.
      const isEdited = edits.some(({ start, end }) => start <= span.start && span.end <= end);
      const isThere = alike
        .filter((other) => !(isEdited && intact.has(other)))
        .some(
          ({ range, hasSpan }) => range && range.start <= now.end && now.start <= (hasSpan ? range.start : range.end),
        );
      return isThere ? [n] : [];
    });
  });
}
