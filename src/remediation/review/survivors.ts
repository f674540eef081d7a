import { diffWordsWithSpace } from 'diff';
import { firstIndex } from '../../core/collections.ts';
import { isExecutable } from '../../core/model/file-state.ts';
import type { FileState, PlanContent, Range } from '../../core/model/records.ts';
import { splitLines } from '../../core/strings.ts';
import { stretchesOf } from '../../core/text/list-diff.ts';
import { ownedEditsByFile, render } from '../../plans/render.ts';
import { Weave } from '../../plans/weave.ts';

// Past this many differences a file or a passage counts as rewritten, which keeps the time in bounds.
const LIMIT = { maxEditLength: 4000 };

/** The words of one passage that another has replaced, removed or put text between. */
function changedWords(from: string, to: string, offset: number): Range[] {
  const pieces = from === to ? [] : diffWordsWithSpace(from, to, LIMIT);
  if (!pieces) return [{ start: offset, end: offset + from.length }];
  const ranges: Range[] = [];
  let at = offset;
  for (const { added, removed, value } of pieces) {
    const [end, last] = [added ? at : at + value.length, ranges.at(-1)];
    if ((added || removed) && last?.end === at) last.end = end;
    else if (added || removed) ranges.push({ start: at, end });
    at = end;
  }
  return ranges;
}

/** Lines are paired whatever their indentation, or a brace whose fix was put back would pair with its neighbour. */
function changedRanges(presented: Buffer, merged: Buffer): Range[] {
  const [old = [], next = []] = [presented, merged].map((bytes) => splitLines(bytes.toString('latin1')));
  const bare = (lines: string[]): string[] => lines.map((line) => line.trim());
  const stretches = stretchesOf(bare(old), bare(next), LIMIT.maxEditLength);
  if (!stretches) return [{ start: 0, end: presented.length }];
  let offset = 0;
  const compare = (passage: string, now: string): Range[] => {
    offset += passage.length;
    return changedWords(passage, now, offset - passage.length);
  };
  return stretches.flatMap(({ isCommon, from, to, newFrom, newTo }) =>
    isCommon
      ? old.slice(from, to).flatMap((line, index) => compare(line, next[newFrom + index] as string))
      : compare(old.slice(from, to).join(''), next.slice(newFrom, newTo).join('')),
  );
}

/** Text put right beside a fix may be the very text that it removed; a new line beside it is not. */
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
export function droppedFixes(
  plan: PlanContent,
  selection: ReadonlySet<number>,
  read: (path: string) => FileState | null,
): Set<number> {
  const dropped = new Set<number>();
  const fixes = plan.fixes.filter(({ n }) => selection.has(n));
  const ownedEdits = ownedEditsByFile(plan.fixes);
  for (const { path, newPath = path, before, after } of render(plan, selection)) {
    const merged = read(newPath);
    if (!after || after.bytes.equals(merged?.bytes ?? Buffer.alloc(0))) continue;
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
