// Keeps track of the fixes that the person has ticked.
import { useMemo, useState } from 'preact/hooks';
import type { FixGroup } from '../../src/app/api/queries/groups.ts';

export interface Ticks {
  /** The ticked fixes among those of the plan on screen. */
  numbers: ReadonlySet<number>;
  /** Ticks them all, or unticks them if all are ticked. */
  toggle(numbers: readonly number[]): void;
  clear(): void;
}

/** A finding keeps its number from one version of a plan to the next, so the ticks of fixes that stay survive. */
export function useTicks(groups: readonly FixGroup[] | undefined): Ticks {
  const [ticked, setTicked] = useState<ReadonlySet<number>>(new Set());
  const numbers = useMemo(
    () => (ticked.size ? new Set(groups?.flatMap(({ members }) => members.filter((n) => ticked.has(n)))) : ticked),
    [groups, ticked],
  );
  return {
    numbers,
    toggle: (some) =>
      setTicked((last) => {
        const next = new Set(last);
        const isOn = !some.every((n) => last.has(n));
        for (const n of some) next[isOn ? 'add' : 'delete'](n);
        return next;
      }),
    clear: () => setTicked(new Set()),
  };
}

export const useTickedCount = ({ numbers }: Ticks, members: readonly number[]): number =>
  useMemo(() => (numbers.size ? members.filter((n) => numbers.has(n)).length : 0), [numbers, members]);

/** From the cursor to a row that was clicked with Shift; otherwise that row alone. */
export function reach<T>(rows: readonly T[], cursor: number, index: number, extend: boolean): T[] {
  const from = extend ? cursor : index;
  return rows.slice(Math.min(from, index), Math.max(from, index) + 1);
}
