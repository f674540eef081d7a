// Splices edits into a file's bytes. Every fix is made here.
import { FixError } from '../errors.ts';
import type { Range, Replacement } from '../model/records.ts';
import { collide, PositionMap, type Splice } from './position-map.ts';

export interface ProtectedRegion extends Range {
  reason: string;
}

export type Applied = { bytes: Buffer; map: PositionMap };

const LONE_SURROGATE = /\p{Surrogate}/u;

export const isCodePointBoundary = (bytes: Buffer, offset: number): boolean => ((bytes[offset] ?? 0) & 0xc0) !== 0x80;

/** Refuses an edit that cannot stand on its own in these bytes. */
export function checkEdit(bytes: Buffer, edit: Replacement, guarded: readonly ProtectedRegion[] = []): void {
  const { start, end } = edit;
  if (!Number.isSafeInteger(start) || !Number.isSafeInteger(end) || start < 0 || end < start || end > bytes.length)
    throw new FixError('refused', `the range ${start}..${end} is not within the file's ${bytes.length} bytes`);
  if (!isCodePointBoundary(bytes, start) || !isCodePointBoundary(bytes, end))
    throw new FixError('refused', `the range ${start}..${end} splits a character`);
  if (LONE_SURROGATE.test(edit.text)) throw new FixError('refused', 'the new text holds half of a surrogate pair');
  for (const region of guarded) {
    if (collide(edit, region)) throw new FixError('excluded', region.reason);
  }
}

export const byPosition = (a: Range, b: Range): number => a.start - b.start || a.end - b.end;

function collisionBetween(first: Replacement, second: Replacement): string {
  if (byPosition(first, second) === 0 && first.text === second.text) return 'are duplicates';
  if (first.start === first.end || second.start === second.end) return 'put an insertion in an ambiguous place';
  return second.end <= first.end || first.start === second.start ? 'are nested' : 'overlap';
}

/**
 * Applies all of the edits or refuses all of them. Every range addresses the original bytes,
 * so the result is that of applying them from the end of the file.
 */
export function applyEdits(bytes: Buffer, edits: readonly Replacement[], guarded?: ProtectedRegion[]): Applied {
  const sorted = edits.toSorted(byPosition);
  let previous: Replacement | undefined;
  for (const edit of sorted) {
    checkEdit(bytes, edit, guarded);
    if (previous && collide(previous, edit)) {
      const ranges = `${previous.start}..${previous.end} and ${edit.start}..${edit.end}`;
      throw new FixError('refused', `the edits at ${ranges} ${collisionBetween(previous, edit)}`);
    }
    previous = edit;
  }

  const map = PositionMap.of(sorted);
  const [, lastEnd, , lastNewEnd] = map.splices.at(-1) ?? [0, 0, 0, 0];
  const result = Buffer.allocUnsafe(bytes.length + lastNewEnd - lastEnd);
  let read = 0;
  let written = 0;
  sorted.forEach((edit, index) => {
    const [start, end, newStart, newEnd] = map.splices[index] as Splice;
    bytes.copy(result, written, read, start);
    result.write(edit.text, newStart);
    [read, written] = [end, newEnd];
  });
  bytes.copy(result, written, read);
  return { bytes: result, map };
}
