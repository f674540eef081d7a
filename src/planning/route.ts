import { attempt, FixError } from '../contracts/errors.js';
import type { Range } from '../contracts/records.js';
import { Haystack } from '../regions/haystack.js';
import { relocate } from '../regions/locate.js';
import type { PositionMap } from '../regions/position-map.js';

/** A change to one file whose position map is known. */
export interface KnownChange {
  before: Buffer;
  after: Buffer;
  map: PositionMap;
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
    (range: Range): Range => {
      const moved = map.exact(range);
      if (!moved) throw new FixError('stale', 'a later fix has changed the same text');
      return moved;
    },
  ]);
  steps.push(across(route.at(-1)?.after ?? from, to));
  const directly = across(from, to);
  return (range) => {
    const moved = attempt(() => steps.reduce((at, step) => step(at), range));
    // A later fix to the same text may have been taken back since.
    const found = moved instanceof FixError ? attempt(() => directly(range)) : moved;
    if (found instanceof FixError) throw moved;
    return found;
  };
}
