// Finds a region of text again after its file has changed.
import { FixError } from '../errors.ts';
import { sha256 } from '../hash.ts';
import { LIMITS } from '../limits.ts';
import type { Range } from '../model/records.ts';
import type { EditV1 } from '../model/wire.ts';
import { Alignment } from './alignment.ts';
import { isCodePointBoundary } from './apply.ts';
import type { Haystack } from './haystack.ts';
import { LF } from './lines.ts';
import { type Outline, OutlinedText } from './outline.ts';

/** Bytes that a record expects in a file, and how to find them again. */
export type Region = Pick<EditV1, 'range' | 'original' | 'expectedRegionHash' | 'anchors'>;

/**
 * Finds a region: at its stated range if its anchors agree there or the file is known to be unchanged,
 * else at the one place in its window where the anchors and the original match exactly.
 */
export function locate(file: Haystack, region: Region, unchanged: boolean): Range {
  const { range, anchors } = region;
  const original = Buffer.from(region.original);
  if (sha256(original) !== region.expectedRegionHash)
    throw new FixError('refused', 'expectedRegionHash is not the hash of the original text');
  if (original.length !== range.end - range.start)
    throw new FixError('refused', `the original text has ${original.length} bytes, but its range does not`);
  if (unchanged && file.holdsAt(original, range.start)) return range;
  if (!anchors?.before && !anchors?.after) {
    // Without anchors the original is all that can agree, and only if it could not be another occurrence.
    const places = original.length ? file.find(original) : [];
    if (places.length === 1 && places[0] === range.start) return range;
    throw new FixError('stale', 'the file changed, and the edit has no anchors to find its place by');
  }

  const lead = Buffer.byteLength(anchors.before);
  const anchored = Buffer.from(anchors.before + region.original + anchors.after);
  if (file.holdsAt(anchored, range.start - lead)) return range;
  const [match, another] = file.find(anchored, anchors.search);
  if (match === undefined) throw changed();
  if (another !== undefined) throw ambiguous();
  return { start: match + lead, end: match + lead + original.length };
}

const changed = (): FixError => new FixError('stale', 'the text that it changes, or the text beside it, has changed');
const ambiguous = () => new FixError('stale', 'the file changed, and its text matches in more than one place');

/** The range's own lines and `extra` more on each side, from the LF before them, cut to the anchor limit. */
function surroundings(file: Haystack, range: Range, extra: number): Range {
  const { lines, bytes } = file;
  const first = Math.max(0, lines.indexAt(range.start) - extra);
  const last = lines.indexAt(Math.max(range.start, range.end - 1)) + extra;
  let start = Math.max(0, lines.startOf(first) - 1, range.start - LIMITS.anchorLength);
  let end = Math.min(lines.startOf(last + 1), range.end + LIMITS.anchorLength);
  while (!isCodePointBoundary(bytes, start)) start++;
  while (!isCodePointBoundary(bytes, end)) end--;
  return { start, end };
}

/** The fewest whole lines around the range that occur only once in the file, if the anchor limit allows any. */
function distinctSurroundings(file: Haystack, range: Range): Range | undefined {
  // An insertion between lines belongs to both, and a blank neighbour says nothing about its place.
  const betweenLines = range.start === range.end && (file.bytes[range.start - 1] ?? LF) === LF;
  let tried = -1;
  for (let extra = betweenLines ? 1 : 0; ; extra = Math.max(1, extra * 2)) {
    const around = surroundings(file, range, extra);
    if (around.end - around.start === tried) return undefined;
    if (file.find(file.bytes.subarray(around.start, around.end)).length === 1) return around;
    tried = around.end - around.start;
  }
}

/** Records a range of the file so that `locate` can find it after the file has changed. */
export function describeRegion(
  file: Haystack,
  range: Range,
  around = distinctSurroundings(file, range) ?? surroundings(file, range, LIMITS.anchorLength),
): Region {
  const { bytes } = file;
  const searchStart = Math.max(0, range.start - LIMITS.anchorSearchBytes / 2);
  return {
    range: { start: range.start, end: range.end },
    original: bytes.toString('utf8', range.start, range.end),
    expectedRegionHash: sha256(bytes.subarray(range.start, range.end)),
    anchors: {
      before: bytes.toString('utf8', around.start, range.start),
      after: bytes.toString('utf8', range.end, around.end),
      search: { start: searchStart, end: searchStart + LIMITS.anchorSearchBytes },
    },
  };
}

const alignments = new WeakMap<Haystack, WeakMap<Haystack, Alignment>>();

function alignmentOf(old: Haystack, current: Haystack): Alignment {
  const outlineOf = ({ bytes }: Haystack): Outline => new OutlinedText(bytes).outline;
  const own = alignments.getOrInsertComputed(old, () => new WeakMap());
  return own.getOrInsertComputed(current, () => new Alignment(outlineOf(old), outlineOf(current)));
}

/**
 * A line that occurs several times is found by its neighbours or its offset, and an edit can give those to a copy.
 * So the whole of both files must agree that it is the same line.
 */
function isSameLine(old: Haystack, range: Range, around: Range, current: Haystack, found: Range): boolean {
  const isUnique = (file: Haystack, { start, end }: Range): boolean =>
    file.find(old.bytes.subarray(start, end)).length === 1;
  const own = surroundings(old, range, 0);
  if (isUnique(old, own) && isUnique(current, own)) return true;
  const first = old.lines.indexAt(range.start);
  const witness = [first, first - 1, first + 1].find((line) => {
    const { start, end } = old.lines.rangeOf(line);
    return line >= 0 && start >= around.start && end <= around.end && old.lines.textOf(line).trim();
  });
  if (witness === undefined) return isUnique(current, around);
  const expected = current.lines.indexAt(found.start) + witness - first;
  const groups = alignmentOf(old, current).of(witness);
  return groups.length > 0 && groups.every((lines) => lines.length === 1 && lines[0] === expected);
}

/** Finds a range of a file's old bytes in its new bytes. */
export function relocate(old: Haystack, range: Range, current: Haystack): Range {
  const around = distinctSurroundings(old, range);
  if (!around) throw ambiguous();
  const found = locate(current, describeRegion(old, range, around), false);
  if (!isSameLine(old, range, around, current, found)) throw ambiguous();

  // At either end of the old file no LF anchors the line, so the match could be part of a longer one.
  const start = found.start - (range.start - around.start);
  const end = found.end + (around.end - range.end);
  const grewLeft = around.start === 0 && start > 0 && current.bytes[start - 1] !== LF && old.bytes[0] !== LF;
  const openEnded = around.end === old.bytes.length && old.bytes.at(-1) !== LF;
  const grewRight = openEnded && end < current.bytes.length && (current.bytes[end] !== LF || range.end === around.end);
  // What was inserted at the very start or end of a file belongs there, not beside the line that used to be there.
  const leftItsEdge =
    range.start === range.end &&
    ((range.start === 0 && found.start > 0) || (range.end === old.bytes.length && found.end < current.bytes.length));
  if (grewLeft || grewRight || leftItsEdge) throw changed();
  return found;
}
