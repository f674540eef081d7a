import type { PlanContent, Range } from '../core/model/records.ts';
import { strandsByFile } from './render.ts';
import { type Strand, Weave } from './weave.ts';

/** The bytes of the base file that an edit of fix `n` comes down on, whatever its round. */
export interface Footprint extends Range {
  n: number;
}

/** Looks up the selected fixes' footprints in a file. Nothing is worked out before it is asked for. */
export function footprintsOf(plan: PlanContent, selection: ReadonlySet<number>): (path: string) => Footprint[] {
  const known = new Map<string, Footprint[]>();
  let strands: Map<string, Strand[]> | undefined;
  return (path) =>
    known.getOrInsertComputed(path, () => {
      strands ??= strandsByFile(plan.fixes);
      const own = strands.get(path) ?? [];
      const weave = new Weave(plan.files.get(path)?.bytes.length ?? 0, own);
      return [...new Set(own.map(({ round }) => round))]
        .flatMap((round) => [...weave.place(round, () => false)])
        .flatMap(([{ owners }, { start, end }]) => owners.map((n) => ({ n, start, end })))
        .filter(({ n }) => selection.has(n));
    });
}
