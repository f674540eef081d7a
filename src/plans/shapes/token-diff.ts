import { differences } from '../../core/text/list-diff.ts';
import type { Token } from './tokens.ts';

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
  if (isPlain) return [{ removed, added }];
  return differences(texts(removed), texts(added), MAX_DISTANCE).map(({ from, to, newFrom, newTo }) => ({
    removed: removed.slice(from, to),
    added: added.slice(newFrom, newTo),
  }));
}
