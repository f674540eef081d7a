// Follows text from one version of a file to another: through known edits, by comparing the two, or both in turn.
import { attempt, FixError } from '../errors.ts';
import type { Range } from '../model/records.ts';
import { Haystack } from './haystack.ts';
import { relocate } from './locate.ts';
import { narrow } from './narrow.ts';
import { PositionMap } from './position-map.ts';

/** Says where a range of one version of a file is in another. A PositionMap is one, for edits that are known. */
export interface Follower {
  /** The very same bytes in the new version, or why their place cannot be told. */
  exact(range: Range): Range | FixError;
  /** What the range became, with the whole of any replacement that it meets. */
  follow(range: Range): Range;
}

/** Follows through several changes, one after another. */
export function chain(steps: readonly Follower[]): Follower {
  return {
    exact: (range) =>
      steps.reduce<Range | FixError>((at, step) => (at instanceof FixError ? at : step.exact(at)), range),
    follow: (range) => steps.reduce((at, step) => step.follow(at), range),
  };
}

/** Follows through edits that nobody recorded. An exact place needs the text around it to match in one place only. */
export function byComparison(before: Buffer, after: Buffer): Follower {
  if (before.equals(after)) return new PositionMap([]);
  const old = new Haystack(before);
  const now = new Haystack(after);
  let words: Follower | null | undefined;
  const onSameLine = (offset: number): number => now.lines.startOf(old.lines.indexAt(offset));
  return {
    exact: (range) => attempt(() => relocate(old, range, now)),
    follow(range) {
      if (words === undefined) words = narrow(PositionMap.whole(before, after), before, after) ?? null;
      return words?.follow(range) ?? { start: onSameLine(range.start), end: onSameLine(range.end) };
    },
  };
}
