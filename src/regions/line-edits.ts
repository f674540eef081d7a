import { diffArrays } from 'diff';
import type { Replacement } from '../contracts/records.js';
import { Lines } from './lines.js';

// Past this many differing lines the shortest diff takes quadratic time, and one edit spans them all.
const MOST_DIFFERING_LINES = 1000;

const textsOf = (lines: Lines): string[] => lines.starts.map((_, index) => lines.textOf(index));

/** One edit for each run of changed lines. */
export function lineEdits(before: Buffer, after: Buffer): Replacement[] {
  const lines = new Lines(before);
  const [old, next] = [textsOf(lines), textsOf(new Lines(after))];
  const parts = diffArrays(old, next, { maxEditLength: MOST_DIFFERING_LINES }) ?? [
    { removed: true, added: false, value: old },
    { removed: false, added: true, value: next },
  ];
  const edits: Replacement[] = [];
  let line = 0;
  for (const { added, removed, value } of parts) {
    const start = lines.startOf(line);
    if (!added) line += value.length;
    if (!added && !removed) continue;
    const last = edits.at(-1);
    const edit = last?.end === start ? last : { start, end: start, text: '' };
    if (edit !== last) edits.push(edit);
    edit.end = lines.startOf(line);
    if (added) edit.text += value.join('');
  }
  return edits;
}
