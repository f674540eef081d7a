// Cuts a replacement down to the words that it really changes.
import { splitLines } from '../strings.ts';
import { stretchesOf } from './list-diff.ts';
import { PositionMap, type Splice } from './position-map.ts';

// The shortest diff takes time quadratic in these.
const MOST_LINES_CHANGED = 4000;
const MOST_WORDS_CHANGED = 300;

const WORD = /[\w\x80-\xff]+|[ \t]+|[\s\S]/g;

/** Some bytes of a file, one character for each. */
type Text = { start: number; parts: string[] };

type Stretch = { isCommon: boolean; old: Text; next: Text };

const endOf = ({ start, parts }: Text): number => parts.reduce((end, part) => end + part.length, start);

/** The two texts cut into stretches that alternate between common and different. Undefined if too many differ. */
function align(old: Text, next: Text, keyOf: (part: string) => string, maxEditLength: number): Stretch[] | undefined {
  let start = old.start;
  let newStart = next.start;
  const stretches = stretchesOf(old.parts.map(keyOf), next.parts.map(keyOf), maxEditLength);
  return stretches?.map(({ isCommon, from, to, newFrom, newTo }) => {
    const was = { start, parts: old.parts.slice(from, to) };
    const is = { start: newStart, parts: next.parts.slice(newFrom, newTo) };
    [start, newStart] = [endOf(was), endOf(is)];
    return { isCommon, old: was, next: is };
  });
}

const spliceOf = (old: Text, next: Text): Splice => [old.start, endOf(old), next.start, endOf(next)];

function changedWords(old: Text, next: Text): Splice[] {
  const words = ({ start, parts }: Text): Text => ({ start, parts: parts.join('').match(WORD) ?? [] });
  const stretches = align(words(old), words(next), (word) => word, MOST_WORDS_CHANGED);
  if (!stretches) return [spliceOf(old, next)];
  return stretches.filter(({ isCommon }) => !isCommon).map((stretch) => spliceOf(stretch.old, stretch.next));
}

function changedInLines({ old, next }: Stretch): Splice[] {
  if (old.parts.length !== next.parts.length) return changedWords(old, next);
  let start = old.start;
  let newStart = next.start;
  return old.parts.flatMap((line, index) => {
    const newLine = next.parts[index] as string;
    const splices =
      line === newLine ? [] : changedWords({ start, parts: [line] }, { start: newStart, parts: [newLine] });
    start += line.length;
    newStart += newLine.length;
    return splices;
  });
}

/**
 * The map cut down to the words that differ. A patch or a formatter replaces whole lines to change a few bytes, and
 * what it only repeats has not changed. Undefined where a replacement is too unlike the old text to be aligned.
 */
export function narrow(map: PositionMap, before: Buffer, after: Buffer): PositionMap | undefined {
  const lines = (bytes: Buffer, start: number, end: number): Text => {
    return { start, parts: splitLines(bytes.toString('latin1', start, end)) };
  };
  const narrowed: Splice[][] = [];
  for (const splice of map.splices) {
    const [start, end, newStart, newEnd] = splice;
    if (start === end || newStart === newEnd) {
      narrowed.push([splice]);
      continue;
    }
    const old = lines(before, start, end);
    const next = lines(after, newStart, newEnd);
    // By their words alone, so that lines which a formatter touched still align.
    const stretches = align(old, next, (line) => line.replace(/[^\w\x80-\xff]+/g, ''), MOST_LINES_CHANGED);
    if (!stretches && old.parts.length !== next.parts.length) return undefined;
    narrowed.push((stretches ?? [{ isCommon: false, old, next }]).flatMap(changedInLines));
  }
  return new PositionMap(narrowed.flat());
}
