// Says where each byte of one version of a file is in the next.
import { firstIndex } from '../collections.ts';
import { FixError } from '../errors.ts';
import type { Range, Replacement } from '../model/records.ts';

/** The old range `start..end` became the new range `newStart..newEnd`. */
export type Splice = readonly [start: number, end: number, newStart: number, newEnd: number];

const EDITED = 'another fix has changed the same text';

export class PositionMap {
  readonly splices: readonly Splice[];

  /** @param splices in file order, not overlapping */
  constructor(splices: readonly Splice[]) {
    this.splices = splices;
  }

  static of(sorted: readonly Replacement[]): PositionMap {
    let shift = 0;
    return new PositionMap(
      sorted.map(({ start, end, text }): Splice => {
        const newStart = start + shift;
        const length = Buffer.byteLength(text);
        shift += length - (end - start);
        return [start, end, newStart, newStart + length];
      }),
    );
  }

  /** For a change of which nothing is known but its two sides. */
  static whole(before?: Buffer, after?: Buffer): PositionMap {
    return new PositionMap([[0, before?.length ?? 0, 0, after?.length ?? 0]]);
  }

  invert(): PositionMap {
    return new PositionMap(this.splices.map(([start, end, newStart, newEnd]) => [newStart, newEnd, start, end]));
  }

  /** The same bytes in the new version. It fails if any changed, or if an insertion's side would be a guess. */
  exact(range: Range): Range | FixError {
    const index = firstIndex(this.splices.length, (at) => (this.splices[at] as Splice)[1] >= range.start);
    for (let at = index, splice = this.splices[at]; splice && splice[0] <= range.end; splice = this.splices[++at]) {
      if (collide(range, { start: splice[0], end: splice[1] })) return new FixError('stale', EDITED);
    }
    const start = this.start(range.start);
    return { start, end: start + range.end - range.start };
  }

  /** What the range became, taking in the whole of any replacement that it meets. */
  follow(range: Range): Range {
    const start = this.start(range.start);
    return { start, end: Math.max(start, this.end(range.end)) };
  }

  /** Whether a byte inside the range changed, or text was inserted strictly within it. */
  changesInside(range: Range): boolean {
    const splice = this.splices[this.firstEndingAfter(range.start)];
    return splice !== undefined && splice[0] < range.end;
  }

  private firstEndingAfter(offset: number): number {
    return firstIndex(this.splices.length, (at) => (this.splices[at] as Splice)[1] > offset);
  }

  private start(offset: number): number {
    const index = this.firstEndingAfter(offset);
    const next = this.splices[index];
    return next && next[0] <= offset ? next[2] : offset + this.shiftBefore(index);
  }

  private end(offset: number): number {
    const index = firstIndex(this.splices.length, (at) => (this.splices[at] as Splice)[0] >= offset);
    const previous = this.splices[index - 1];
    return previous && previous[1] >= offset ? previous[3] : offset + this.shiftBefore(index);
  }

  private shiftBefore(index: number): number {
    const previous = this.splices[index - 1];
    return previous ? previous[3] - previous[1] : 0;
  }
}

/** Two ranges of bytes may touch. An empty range also collides on a boundary, where its side is ambiguous. */
export function collide(a: Range, b: Range): boolean {
  if (a.start === a.end || b.start === b.end) return a.start <= b.end && b.start <= a.end;
  return a.start < b.end && b.start < a.end;
}
