import type { Replacement } from '../model/records.ts';
import { Lines } from './lines.ts';
import { differences } from './list-diff.ts';

// Past this many differing lines the shortest diff takes quadratic time, and one edit spans them all.
const MOST_DIFFERING_LINES = 1000;

const textsOf = (lines: Lines): string[] => lines.starts.map((_, index) => lines.textOf(index));

/** One edit for each run of changed lines. */
export function lineEdits(before: Buffer, after: Buffer): Replacement[] {
  const lines = new Lines(before);
  const [old, next] = [textsOf(lines), textsOf(new Lines(after))];
  return differences(old, next, MOST_DIFFERING_LINES).map(({ from, to, newFrom, newTo }) => ({
    start: lines.startOf(from),
    end: lines.startOf(to),
    text: next.slice(newFrom, newTo).join(''),
  }));
}
