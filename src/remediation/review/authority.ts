// Decides which fixes may go on a branch before anyone has signed for them.
import type { FixSet, Plan } from '../../core/index.ts';
import { readyFixes } from '../../plans/selection.ts';
import { configurationOf, type Step } from '../step.ts';

/** Whether only the user's own scanners and fixers wrote these fixes. */
export const isOwnText = ({ fixes }: Plan, selection: FixSet): boolean =>
  fixes.every(({ n, producer }) => producer || !selection.has(n));

/**
 * The fixes that may be run and pushed with no signature: the user's own text, in a campaign that was asked to present
 * it, while no branch can reach the default one without a person.
 */
export function presentableUnsigned(step: Step, plan: Plan): FixSet {
  const { ledger, campaign } = step;
  const ready = readyFixes(plan.fixes);
  const isProtected = ledger.reviews.find(plan.header.name) && ledger.reviewTargets.get(campaign.id)?.isProtected;
  return isProtected && configurationOf(step).options.review && isOwnText(plan, ready) ? ready : new Set();
}
