import type { Step } from '../campaign/step.js';
import { builtInVetoes } from '../checks/built-in.js';
import { readyFixes } from '../planning/selection.js';
import { withConsequences } from '../planning/setbacks.js';
import { authorise, isOutdated } from './approval.js';

/** Checks the approved fixes before any is written. False when the plan changed after its approval. */
export async function checkApproved(step: Step, id: string): Promise<boolean> {
  if (isOutdated(step, step.ledger.landings.get(id))) return false;
  const { landing, plan, approved } = authorise(step, id);
  if (landing.vetoes) return true;
  // The ready fixes passed together when the plan was offered. Any other selection has not been checked.
  const ready = readyFixes(plan.fixes);
  const isChecked = approved.size === ready.size && [...approved].every((n) => ready.has(n));
  const vetoes = isChecked ? [] : await builtInVetoes(plan, approved);
  step.ledger.landings.update(id, { vetoes: withConsequences(plan.fixes, vetoes) });
  return true;
}
