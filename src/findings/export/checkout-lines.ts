import type { Lines } from '../../core/text/lines.ts';
import { stretchesOf } from '../../core/text/list-diff.ts';
import { PositionMap } from '../../core/text/position-map.ts';
import type { Transition } from '../../platform/ledger/transitions.ts';

const MAX_DISTANCE = 2000;

/** Formatting fixes change nearly every line, so lines are compared by their words. */
const wordsOf = ({ bytes }: Lines): string[] =>
  bytes
    .toString('latin1')
    .split('\n')
    .map((line) => line.replace(/\W+/g, ''));

/**
 * Where each line of an earlier text is in the file now, from 1: exactly where Remedy made every change in between,
 * and otherwise by comparing the two.
 */
export function lineFollower(
  old: Lines,
  now: Lines,
  route: readonly Transition[] | undefined,
): (line: number) => number {
  if (route) {
    const maps = route.map(({ splices }) => new PositionMap(splices));
    return (line) => {
      const start = old.startOf(line - 1);
      return now.indexAt(maps.reduce((range, map) => map.follow(range), { start, end: start }).start) + 1;
    };
  }
  const moved: number[] = [];
  for (const { isCommon, from, to, newFrom } of stretchesOf(wordsOf(old), wordsOf(now), MAX_DISTANCE) ?? [])
    for (let index = 0; index < to - from; index++) moved.push(newFrom + 1 + (isCommon ? index : 0));
  return (line) => Math.min(moved[line - 1] ?? line, now.starts.length);
}
