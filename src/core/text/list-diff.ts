// Compares two lists, such as the lines or the words of two texts.
// Only this part of the package is imported: the whole would add a tenth to the time of `status` and `list`.
import { diffArrays } from 'diff/lib/diff/array.js';
import type { Replacement } from '../model/records.ts';
import { Lines } from './lines.ts';

/** Old items `from..to` became new items `newFrom..newTo`. */
export type Block = { from: number; to: number; newFrom: number; newTo: number };

export interface Stretch extends Block {
  isCommon: boolean;
}

/**
 * Two lists cut into stretches that alternate between common and different.
 * @param mostEdits past this many, the answer is undefined: the shortest diff takes time quadratic in them
 */
export function stretchesOf(old: string[], next: string[], mostEdits: number): Stretch[] | undefined {
  const parts = diffArrays(old, next, { maxEditLength: mostEdits });
  if (!parts) return undefined;
  const stretches: Stretch[] = [];
  let last: Stretch | undefined;
  for (const { added, removed, count } of parts) {
    const isCommon = !added && !removed;
    if (last?.isCommon !== isCommon) {
      const to = last?.to ?? 0;
      const newTo = last?.newTo ?? 0;
      last = { isCommon, from: to, to, newFrom: newTo, newTo };
      stretches.push(last);
    }
    if (!added) last.to += count;
    if (!removed) last.newTo += count;
  }
  return stretches;
}

/** The stretches that differ. Past `mostEdits`, one spans both lists. */
export function differences(old: string[], next: string[], mostEdits: number): Block[] {
  const stretches = stretchesOf(old, next, mostEdits);
  const whole = { from: 0, to: old.length, newFrom: 0, newTo: next.length };
  return stretches?.filter(({ isCommon }) => !isCommon) ?? [whole];
}

// Past this many differing lines the shortest diff takes quadratic time, and one edit spans them all.
const MOST_DIFFERING_LINES = 1000;

const textsOf = (lines: Lines): string[] => lines.starts.map((_, index) => lines.textOf(index));

/** One edit for each run of changed lines. */
export function lineEdits(before: Buffer, after: Buffer): Replacement[] {
  const lines = new Lines(before);
  const old = textsOf(lines);
  const next = textsOf(new Lines(after));
  return differences(old, next, MOST_DIFFERING_LINES).map(({ from, to, newFrom, newTo }) => ({
    start: lines.startOf(from),
    end: lines.startOf(to),
    text: next.slice(newFrom, newTo).join(''),
  }));
}
