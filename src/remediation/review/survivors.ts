// Finds the fixes that a merge has lost.
import type { FileState, FixSet, PlanContent, Range } from '../../core/index.ts';
import { firstIndex, isExecutable, NO_BYTES, PositionMap } from '../../core/index.ts';
import { narrow } from '../../core/text/narrow.ts';
import { ownedEditsByFile, render } from '../../plans/render.ts';
import { Weave } from '../../plans/weave.ts';

type ReadFile = (path: string) => FileState | null;

/** The words of the branch's text that the merged text has replaced, removed or put text between. */
function changedRanges(built: Buffer, merged: Buffer): Range[] {
  const whole = PositionMap.whole(built, merged);
  return (narrow(whole, built, merged) ?? whole).splices.map(([start, end]) => ({ start, end }));
}

/** Whether the merge left a fix's text alone. Text inserted next to a deletion may undo it, unless it is a new line. */
function isUntouched(span: Range, changed: readonly Range[], bytes: Buffer, removesText: boolean): boolean {
  for (let at = firstIndex(changed.length, (index) => (changed[index] as Range).end >= span.start); ; at++) {
    const range = changed[at];
    if (!range || range.start > span.end) return true;
    const overlaps = range.start < span.end && span.start < range.end;
    const isNewLine = range.start === range.end && (range.start === 0 || bytes[range.start - 1] === 0x0a);
    if (overlaps || span.start === span.end || (removesText && range.start === range.end && !isNewLine)) return false;
  }
}

/** Those of the presented fixes whose text a merged revision does not hold. */
export function droppedFixes(plan: PlanContent, selection: FixSet, read: ReadFile): Set<number> {
  const dropped = new Set<number>();
  const fixes = plan.fixes.filter(({ n }) => selection.has(n));
  const ownedEdits = ownedEditsByFile(plan.fixes);
  for (const { path, newPath = path, before, after } of render(plan, selection)) {
    const merged = read(newPath);
    if (!after || after.bytes.equals(merged?.bytes ?? NO_BYTES)) continue;
    const changed = merged && changedRanges(after.bytes, merged.bytes);
    const weave = new Weave(before?.bytes.length ?? 0, ownedEdits.get(path) ?? []);
    for (const [{ owners, edit }, span] of weave.spans(({ owners }) => owners.some((n) => selection.has(n)))) {
      if (changed && isUntouched(span, changed, after.bytes, edit.end > edit.start)) continue;
      for (const n of owners) if (selection.has(n)) dropped.add(n);
    }
  }
  for (const { n, operations = [] } of fixes) {
    const holds = operations.every((operation) => {
      const file = read(operation.path);
      if (operation.kind === 'mode') return !!file && isExecutable(file) === operation.executable;
      return operation.kind === 'create' ? !!file : !file && (operation.kind === 'delete' || !!read(operation.to));
    });
    if (!holds) dropped.add(n);
  }
  return dropped;
}
