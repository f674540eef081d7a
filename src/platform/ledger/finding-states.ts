// Works out where each finding stands from its campaign's events.
import type { FindingState, OutcomeCounts, Range, RemediationStatus, StateChange } from '../../core/index.ts';

/** A state change as stored: its members as runs, `[start, end, start, end, ...]`. */
export type PackedStateChange = Omit<StateChange, 'members'> & { runs: number[] };

export function packStateChange({ members, ...rest }: StateChange): PackedStateChange {
  const runs: number[] = [];
  for (const n of members) {
    if (runs.at(-1) === n) runs[runs.length - 1] = n + 1;
    else runs.push(n, n + 1);
  }
  return { ...rest, runs };
}

function* runsOf({ runs }: PackedStateChange): Generator<[start: number, end: number]> {
  for (let at = 0; at < runs.length; at += 2) yield [runs[at] as number, runs[at + 1] as number];
}

export function moves(stateChange: PackedStateChange, n: number): boolean {
  for (const [start, end] of runsOf(stateChange)) if (start <= n && n < end) return true;
  return false;
}

/** Where each finding of a campaign stands. */
export class FindingStates {
  private readonly stateChanges: readonly PackedStateChange[];
  // For each finding, the index of the last change that set its outcome, and of the last that set its status.
  private readonly outcomeSetBy: Int32Array;
  private readonly statusSetBy: Int32Array;
  private readonly shifts = new Map<number, number>();

  constructor(count: number, stateChanges: readonly PackedStateChange[]) {
    this.stateChanges = stateChanges;
    this.outcomeSetBy = new Int32Array(count).fill(-1);
    this.statusSetBy = new Int32Array(count).fill(-1);
    stateChanges.forEach((stateChange, index) => {
      let member = 0;
      for (const [start, end] of runsOf(stateChange)) {
        if (stateChange.outcome) this.outcomeSetBy.fill(index, start, end);
        if (stateChange.status) this.statusSetBy.fill(index, start, end);
        for (let n = start; stateChange.shifts && n < end; n++)
          this.shifts.set(n, this.lineShift(n) + (stateChange.shifts[member++] ?? 0));
      }
    });
  }

  statusOf(n: number): RemediationStatus {
    return this.stateChanges[this.statusSetBy[n] ?? -1]?.status ?? 'proposed';
  }

  of(n: number): FindingState {
    const { outcome = 'ready', reason } = this.stateChanges[this.outcomeSetBy[n] ?? -1] ?? {};
    return { outcome, reason, status: this.statusOf(n) };
  }

  /** How far the finding has moved from the line that its report named. */
  lineShift(n: number): number {
    return this.shifts.get(n) ?? 0;
  }

  /** The stretches of these findings that have one outcome for one reason. */
  runs(from: number, to: number): (Omit<FindingState, 'status'> & Range)[] {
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
