import type { PlanContent, Range } from '../core/model/records.ts';
import { ownedEditsByFile } from './render.ts';
import { type OwnedEdit, Weave } from './weave.ts';

/** The bytes of the base file that an edit of fix `n` comes down on, whatever its round. */
export interface Footprint extends Range {
  n: number;
}

/** Looks up the selected fixes' footprints in a file. Nothing is worked out before it is asked for. */
export function footprintsOf(plan: PlanContent, selection: ReadonlySet<number>): (path: string) => Footprint[] {
  const known = new Map<string, Footprint[]>();
  let ownedEdits: Map<string, OwnedEdit[]> | undefined;
  return (path) =>
    known.getOrInsertComputed(path, () => {
      ownedEdits ??= ownedEditsByFile(plan.fixes);
      const own = ownedEdits.get(path) ?? [];
      const weave = new Weave(plan.files.get(path)?.bytes.length ?? 0, own);
      return [...new Set(own.map(({ round }) => round))]
        .flatMap((round) => [...weave.place(round, () => false)])
        .flatMap(([{ owners }, { start, end }]) => owners.map((n) => ({ n, start, end })))
        .filter(({ n }) => selection.has(n));
    });
}
