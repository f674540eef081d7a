// The whole package would add a tenth to the time of `status` and `list`.
import { diffArrays } from 'diff/lib/diff/array.js';
import type { Token } from './tokens.js';

// Past this many differing tokens the shortest diff is slow to find, and the change is a rewrite anyway.
const MAX_DISTANCE = 200;

// Up to this many pairs of tokens, it is quicker to see that none is equal than to start a diff.
const SMALL = 64;

/** Neighbouring tokens that were removed, and those that took their place. */
export interface TokenEdit {
  removed: Token[];
  added: Token[];
}

/** The edits that turn one run of tokens into another. They hold the very token objects that were passed. */
export function tokenEdits(old: readonly Token[], next: readonly Token[]): TokenEdit[] {
  const shorter = Math.min(old.length, next.length);
  let [head, tail] = [0, 0];
  while (head < shorter && old[head]?.text === next[head]?.text) head++;
  while (head + tail < shorter && old.at(-1 - tail)?.text === next.at(-1 - tail)?.text) tail++;
  const [removed, added] = [old.slice(head, old.length - tail), next.slice(head, next.length - tail)];
  if (!removed.length && !added.length) return [];

  const texts = (tokens: Token[]): string[] => tokens.map(({ text }) => text);
  const isSmall = removed.length * added.length <= SMALL;
  const isPlain = isSmall && !removed.some(({ text }) => added.some((other) => other.text === text));
  const parts = isPlain ? undefined : diffArrays(texts(removed), texts(added), { maxEditLength: MAX_DISTANCE });
  if (!parts) return [{ removed, added }];
  const edits: TokenEdit[] = [];
  let open: TokenEdit | undefined;
  let [from, to] = [0, 0];
  for (const part of parts) {
    if (!part.added && !part.removed) open = undefined;
    else if (!open) {
      open = { removed: [], added: [] };
      edits.push(open);
    }
    if (open && part.removed) open.removed = removed.slice(from, from + part.count);
    if (open && part.added) open.added = added.slice(to, to + part.count);
    if (!part.added) from += part.count;
    if (!part.removed) to += part.count;
  }
  return edits;
}
