import type { Step } from '../campaign/step.ts';
import { required } from '../contracts/collections.ts';
import type { Plan, Setback } from '../contracts/records.ts';
import type { Turn } from '../contracts/review.ts';
import { settle } from '../landing/settle.ts';
import type { Landing } from '../ledger/landings.ts';

/** Ends a landing in the worktree. Its culprits leave the plan; what passed is to be published, and has not landed. */
export function keepForReview(
  step: Step,
  landing: Landing,
  plan: Plan,
  selection: string | undefined,
  setbacks: readonly Setback[],
): void {
  const { plans, reviews, memos } = step.ledger;
  settle(step, landing, plan, undefined, setbacks);
  if (!selection) return;
  const base = required(memos.get<Turn>('turn', landing.campaign)?.commit, "The worktree's commit");
  const planDigest = plans.head(landing.plan).digest;
  reviews.update(landing.plan, { pending: { planDigest, selection, base, landing: landing.id } });
}
