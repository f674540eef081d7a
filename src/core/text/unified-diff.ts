// Writes changes as a patch in git's format.
import { formatPatch, type StructuredPatchHunk } from 'diff';
import { isExecutable, NO_BYTES } from '../model/file-state.ts';
import type { FileState } from '../model/records.ts';
import { LF, Lines } from './lines.ts';
import { type Block, differences } from './list-diff.ts';
import type { PositionMap } from './position-map.ts';

const CONTEXT_LINES = 3;
// Past this many differing lines in one block, the shortest diff takes quadratic time and reads no better.
const MAX_BLOCK_DISTANCE = 400;

/** One file before and after. A null side does not exist. */
export interface FileChange {
  path: string;
  /** Set when the file is renamed. */
  newPath?: string;
  before: FileState | null;
  after: FileState | null;
  map: PositionMap;
}

const atLineStart = (bytes: Buffer, offset: number): boolean => offset === 0 || bytes[offset - 1] === LF;
const lineCount = (lines: Lines): number => lines.starts.length - Number(atLineStart(lines.bytes, lines.bytes.length));

/** The edits widened to whole lines. Only these are compared, so the cost follows the edits and not the file. */
function editedBlocks(old: Lines, next: Lines, map: PositionMap): Block[] {
  const blocks: Block[] = [];
  for (const [start, end, newStart, newEnd] of map.splices) {
    const rest = atLineStart(old.bytes, end) && atLineStart(next.bytes, newEnd) ? 0 : 1;
    const from = old.indexAt(start);
    const to = old.indexAt(end) + rest;
    const newTo = next.indexAt(newEnd) + rest;
    const last = blocks.at(-1);
    if (last && (from < last.to || next.indexAt(newStart) < last.newTo)) Object.assign(last, { to, newTo });
    else blocks.push({ from, to, newFrom: next.indexAt(newStart), newTo });
  }
  for (const block of blocks) {
    block.to = Math.min(block.to, lineCount(old));
    block.newTo = Math.min(block.newTo, lineCount(next));
  }
  return blocks;
}

const textsOf = (lines: Lines, from: number, to: number): string[] =>
  Array.from({ length: to - from }, (_, index) => lines.textOf(from + index));

/** Drops the lines that a widened edit only repeats, and joins blocks with no line between them. */
function changedBlocks(old: Lines, next: Lines, map: PositionMap): Block[] {
  const changed: Block[] = [];
  const add = (block: Block): void => {
    const last = changed.at(-1);
    if (last?.to === block.from) Object.assign(last, { to: block.to, newTo: block.newTo });
    else changed.push(block);
  };
  for (const { from, to, newFrom, newTo } of editedBlocks(old, next, map)) {
    for (const within of differences(textsOf(old, from, to), textsOf(next, newFrom, newTo), MAX_BLOCK_DISTANCE))
      add({
        from: from + within.from,
        to: from + within.to,
        newFrom: newFrom + within.newFrom,
        newTo: newFrom + within.newTo,
      });
  }
  return changed;
}

export function hunksOf(before: Buffer, after: Buffer, map: PositionMap): StructuredPatchHunk[] {
  const old = new Lines(before);
  const next = new Lines(after);
  const hunks: StructuredPatchHunk[] = [];
  const emit = (hunk: StructuredPatchHunk, sign: ' ' | '-' | '+', from: number, to: number): void => {
    for (const text of textsOf(sign === '+' ? next : old, from, to)) {
      if (text.endsWith('\n')) hunk.lines.push(sign + text.slice(0, -1));
      else hunk.lines.push(sign + text, '\\ No newline at end of file');
    }
    if (sign !== '+') hunk.oldLines += to - from;
    if (sign !== '-') hunk.newLines += to - from;
  };

  const blocks = changedBlocks(old, next, map);
  let hunk: StructuredPatchHunk | undefined;
  blocks.forEach((block, index) => {
    if (!hunk) {
      const lead = Math.min(CONTEXT_LINES, block.from);
      const oldStart = block.from - lead + 1;
      hunk = { oldStart, oldLines: 0, newStart: block.newFrom - lead + 1, newLines: 0, lines: [] };
      hunks.push(hunk);
      emit(hunk, ' ', block.from - lead, block.from);
    }
    emit(hunk, '-', block.from, block.to);
    emit(hunk, '+', block.newFrom, block.newTo);
    const following = blocks[index + 1]?.from ?? Infinity;
    const continues = following - block.to <= 2 * CONTEXT_LINES;
    emit(hunk, ' ', block.to, continues ? following : Math.min(block.to + CONTEXT_LINES, lineCount(old)));
    if (!continues) hunk = undefined;
  });
  return hunks;
}

const gitMode = (file: FileState | null): string | undefined =>
  file ? (isExecutable(file) ? '100755' : '100644') : undefined;

/** A patch in git's format. Empty when nothing differs. */
export function unifiedDiff({ path, newPath, before, after, map }: FileChange): string {
  const hunks = hunksOf(before?.bytes ?? NO_BYTES, after?.bytes ?? NO_BYTES, map);
  const modes = gitMode(before) === gitMode(after) ? undefined : { oldMode: gitMode(before), newMode: gitMode(after) };
  if (!hunks.length && !modes && !newPath) return '';
  return formatPatch({
    isGit: true,
    isCreate: !before,
    isDelete: !after,
    isRename: newPath !== undefined,
    oldFileName: before ? `a/${path}` : '/dev/null',
    newFileName: after ? `b/${newPath ?? path}` : '/dev/null',
    oldHeader: undefined,
    newHeader: undefined,
    ...modes,
    hunks,
  });
}
