// Follows single offsets through a change, also into a replacement that repeats most of its old text.
import { firstIndex } from '../collections.ts';
import type { FixError } from '../errors.ts';
import type { Range } from '../model/records.ts';
import type { Follower } from './follow.ts';
import { LF } from './lines.ts';
import { stretchesOf } from './list-diff.ts';
import type { PositionMap, Splice } from './position-map.ts';

// Past this many differing words, the shortest diff takes quadratic time.
const MAX_DISTANCE = 500;

const SPACE = 0x20;
const OPENING_BRACKET = 0x28;

interface Destination extends Range {
  /** Set when no word took its place. */
  vanished?: boolean;
}

interface Word extends Range {
  text: string;
}

/** Words and single signs. Layout is left out, since fixes change it most. */
export const WORD = /[\w\x80-\uffff]+|[^\s\w]/g;

function wordsIn(bytes: Buffer, start: number, end: number): Word[] {
  const words = bytes.toString('latin1', start, end).matchAll(WORD);
  return Array.from(words, ({ 0: text, index }) => ({ text, start: start + index, end: start + index + text.length }));
}

type Pair = [old: Word, now: Word];

function byDiff(old: Word[], now: Word[]): Pair[] | undefined {
  const texts = (words: Word[]): string[] => words.map(({ text }) => text);
  return stretchesOf(texts(old), texts(now), MAX_DISTANCE)?.flatMap(({ isCommon, from, to, newFrom }) =>
    isCommon ? old.slice(from, to).map((word, index) => [word, now[newFrom + index]] as Pair) : [],
  );
}

/** A word that is there as often as before is taken to have kept its turn. */
function byTurn(old: Word[], now: Word[]): Pair[] {
  const successors = Map.groupBy(now, ({ text }) => text);
  return [...Map.groupBy(old, ({ text }) => text)]
    .flatMap(([text, words]) => {
      const alike = successors.get(text);
      return alike?.length === words.length ? words.map((word, turn) => [word, alike[turn]] as Pair) : [];
    })
    .sort(([a], [b]) => a.start - b.start);
}

export class WordFollower implements Follower {
  private readonly before: Buffer;
  private readonly after: Buffer;
  private readonly map: PositionMap;
  private readonly kept = new Map<Splice, { pairs: Pair[]; words: Word[] }>();

  constructor(before: Buffer, after: Buffer, map: PositionMap) {
    this.before = before;
    this.after = after;
    this.map = map;
  }

  exact(range: Range): Range | FixError {
    return this.map.exact(range);
  }

  follow({ start, end }: Range): Range {
    return { start: this.of(start).start, end: this.of(end).end };
  }

  /** The first and last offset at which something that started at `offset` may start now. */
  private of(offset: number): Destination {
    const { splices } = this.map;
    const index = firstIndex(splices.length, (at) => (splices[at] as Splice)[1] > offset);
    const previous = splices[index - 1];
    const splice = splices[index];
    const { start } = this.map.follow({ start: offset, end: offset });
    const found = splice && splice[0] <= offset ? this.within(splice, offset) : { start, end: start };
    // Text that was inserted right before it, such as a bracket, may be part of it now.
    const isAfterInsertion = previous?.[0] === offset && !this.after.subarray(previous[2], previous[3]).includes(LF);
    return isAfterInsertion ? { ...found, start: previous[2] } : found;
  }

  /** Whether the range was deleted, with nothing in its place. */
  isGone({ start, end }: Range): boolean {
    const first = this.of(start);
    const last = this.of(Math.max(start, end - 1));
    return !!first.vanished && !!last.vanished && first.start === last.start;
  }

  private within(splice: Splice, offset: number): Destination {
    const [start, end, newStart, newEnd] = splice;
    const { pairs, words } = this.kept.getOrInsertComputed(splice, () => {
      const old = wordsIn(this.before, start, end);
      const now = wordsIn(this.after, newStart, newEnd);
      return { pairs: byDiff(old, now) ?? byTurn(old, now), words: now };
    });
    const index = firstIndex(pairs.length, (at) => (pairs[at] as Pair)[0].end > offset);
    const [old, now] = pairs[index] ?? [];
    const gapEnd = now?.start ?? newEnd;
    const gapStart = Math.min(gapEnd, pairs[index - 1]?.[1].end ?? newStart);
    if (old && now && old.start <= offset) {
      const at = now.start + offset - old.start;
      const isAfterBracket = offset === old.start && gapStart < at && this.after[at - 1] === OPENING_BRACKET;
      return { start: isAfterBracket ? at - 1 : at, end: at };
    }
    const isLayout = (this.before[offset] ?? 0) <= SPACE;
    const last = words[firstIndex(words.length, (at) => (words[at] as Word).start >= gapEnd) - 1];
    if (!isLayout && last && last.start >= gapStart) return { start: gapStart, end: last.end - 1 };
    const vanished = !isLayout || gapStart === gapEnd;
    return { start: gapStart, end: vanished ? gapEnd : gapEnd - 1, vanished };
  }
}
