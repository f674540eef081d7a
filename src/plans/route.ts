import { firstIndex } from '../core/collections.ts';
import { attempt, FixError } from '../core/errors.ts';
import type { Range } from '../core/model/records.ts';
import { Haystack } from '../core/text/haystack.ts';
import { relocate } from '../core/text/locate.ts';
import type { PositionMap, Splice } from '../core/text/position-map.ts';

/** A change to one file whose position map is known. */
export interface KnownChange {
  before: Buffer;
  after: Buffer;
  map: PositionMap;
}

/** What a range became, with every replacement that it meets. */
function through(map: PositionMap, range: Range): Range {
  const { splices } = map;
  const splice = splices[firstIndex(splices.length, (at) => (splices[at] as Splice)[0] >= range.start)];
  const isFilled = splice?.[0] === range.end && splice[1] === range.start;
  return isFilled ? { start: splice[2], end: splice[3] } : map.follow(range);
}

/** Moves ranges of one text to another: exactly through the known changes, and by their context across the rest. */
export function mover(from: Buffer, known: readonly KnownChange[], to: Buffer): (range: Range) => Range {
  const across = (old: Buffer, now: Buffer): ((range: Range) => Range) => {
    if (old.equals(now)) return (range) => range;
    const [source, target] = [new Haystack(old), new Haystack(now)];
    return (range) => relocate(source, range, target);
  };
  const start = Math.max(
    known.findLastIndex(({ before }) => before.equals(from)),
    known.findLastIndex(({ after }) => after.equals(from)) + 1,
  );
  const route = from.equals(to) ? [] : known.slice(start);
  const steps = route.flatMap(({ before, map }, index) => [
    across(route[index - 1]?.after ?? from, before),
    (range: Range, isInsertion: boolean): Range => {
      const moved = map.exact(range);
      // An insertion has no text of its own by which its place could be confirmed afterwards.
      if (!moved && isInsertion) throw new FixError('stale', 'a later fix has changed the same text');
      return moved ?? through(map, range);
    },
  ]);
  steps.push(across(route.at(-1)?.after ?? from, to));
  const directly = across(from, to);
  return (range) => {
    const moved = attempt(() => steps.reduce((at, step) => step(at, range.start === range.end), range));
    // A later fix to the same text is no obstacle once it has been taken back.
    const isIntact =
      !(moved instanceof FixError) && to.subarray(moved.start, moved.end).equals(from.subarray(range.start, range.end));
    return isIntact ? moved : directly(range);
  };
}
