import type { OutcomeCounts, RemediationStatus } from '../../core/model/lifecycle.ts';
import type { Movement, Range, Standing } from '../../core/model/records.ts';

/** A movement as stored: its members as runs, `[start, end, start, end, ...]`. */
export type PackedMovement = Omit<Movement, 'members'> & { runs: number[] };

export function packMovement({ members, ...rest }: Movement): PackedMovement {
  const runs: number[] = [];
  for (const n of members) {
    if (runs.at(-1) === n) runs[runs.length - 1] = n + 1;
    else runs.push(n, n + 1);
  }
  return { ...rest, runs };
}

function* runsOf({ runs }: PackedMovement): Generator<[start: number, end: number]> {
  for (let at = 0; at < runs.length; at += 2) yield [runs[at] as number, runs[at + 1] as number];
}

export function moves(movement: PackedMovement, n: number): boolean {
  for (const [start, end] of runsOf(movement)) if (start <= n && n < end) return true;
  return false;
}

/** Where each finding of a campaign stands: the sum of its events. */
export class Standings {
  private readonly movements: readonly PackedMovement[];
  // For each finding, the index of the last movement that set its outcome, and of the last that set its status.
  private readonly outcomeSetBy: Int32Array;
  private readonly statusSetBy: Int32Array;
  private readonly shifts = new Map<number, number>();

  constructor(count: number, movements: readonly PackedMovement[]) {
    this.movements = movements;
    this.outcomeSetBy = new Int32Array(count).fill(-1);
    this.statusSetBy = new Int32Array(count).fill(-1);
    movements.forEach((movement, index) => {
      let member = 0;
      for (const [start, end] of runsOf(movement)) {
        if (movement.outcome) this.outcomeSetBy.fill(index, start, end);
        if (movement.status) this.statusSetBy.fill(index, start, end);
        for (let n = start; movement.shifts && n < end; n++) {
          this.shifts.set(n, this.lineShift(n) + (movement.shifts[member++] ?? 0));
        }
      }
    });
  }

  statusOf(n: number): RemediationStatus {
    return this.movements[this.statusSetBy[n] ?? -1]?.status ?? 'proposed';
  }

  of(n: number): Standing {
    const { outcome = 'ready', reason } = this.movements[this.outcomeSetBy[n] ?? -1] ?? {};
    return { outcome, reason, status: this.statusOf(n) };
  }

  /** How far the finding has moved from the line that its report named. */
  lineShift(n: number): number {
    return this.shifts.get(n) ?? 0;
  }

  /** The stretches of these findings that have one outcome for one reason. */
  runs(from: number, to: number): (Omit<Standing, 'status'> & Range)[] {
    const runs = [];
    for (let start = from, end = from; start < to; start = end) {
      while (end < to && this.outcomeSetBy[end] === this.outcomeSetBy[start]) end++;
      const { outcome, reason } = this.of(start);
      runs.push({ outcome, reason, start, end });
    }
    return runs;
  }

  counts(): OutcomeCounts {
    const counts: OutcomeCounts = {};
    for (const { start, end, outcome } of this.runs(0, this.outcomeSetBy.length))
      counts[outcome] = (counts[outcome] ?? 0) + end - start;
    return counts;
  }
}
