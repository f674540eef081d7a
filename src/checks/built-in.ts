import type { PlanContent, Setback } from '../contracts/records.js';
import { render } from '../planning/render.js';

const CONFLICT_MARKER = /^(<{7}|>{7})( |\r?$)/gm;

const markersIn = (bytes: Buffer | undefined): number => bytes?.toString('latin1').match(CONFLICT_MARKER)?.length ?? 0;

/** Reads the selected fixes' result in memory and vetoes those that add a conflict marker. It runs none of their text. */
export async function builtInVetoes(plan: PlanContent, selection: ReadonlySet<number>): Promise<Setback[]> {
  const suspects = plan.fixes.filter(
    ({ n, edits }) => selection.has(n) && edits.some(({ text }) => /<{7}|>{7}/.test(text)),
  );
  if (!suspects.length) return [];
  const worse = render(plan, selection).filter(
    ({ before, after }) => markersIn(after?.bytes) > markersIn(before?.bytes),
  );
  const paths = new Set(worse.map(({ path }) => path));
  return suspects
    .filter(({ edits }) => edits.some(({ path }) => paths.has(path)))
    .map(({ n }) => ({ n, outcome: 'vetoed', reason: 'it adds a merge conflict marker' }));
}
