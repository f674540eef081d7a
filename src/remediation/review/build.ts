// Builds a review's branch: the plan is tried on the newest base, in Remedy's own worktree.
import type { BranchBuild, Plan, Review, SkippedFix } from '../../core/index.ts';
import { PassingFault, StepError, sha256 } from '../../core/index.ts';

import { packSelection, readyFixes } from '../../plans/selection.ts';
import type { Landing } from '../../platform/ledger/landings.ts';
import { settle } from '../apply/settle.ts';
import { beginLanding, signedFixes } from '../decide/approval.ts';
import { configurationOf, type Step } from '../step.ts';
import { tokenOfPlan } from '../validate/revision.ts';
import { isOwnText, presentableUnsigned } from './authority.ts';
import { setProblem } from './lifecycle.ts';
import { ReviewRemote } from './remote.ts';
import { prepareWorktree } from './worktree.ts';

export const unprotected = (branch: string): string =>
  `the default branch, ${branch}, does not require an approving review, so a pull request could be merged with no person's consent`;

/** The commit at which this plan holds the worktree. */
export function worktreeCommit({ ledger, campaign }: Step, plan: string): string {
  const { holder, commit } = ledger.worktrees.get(campaign.id) ?? {};
  if (holder !== plan || !commit) throw new StepError('The plan does not hold the worktree');
  return commit;
}

/** Brings the campaign's one worktree to the accepted merge, or else to the newest base. */
export async function takeWorktree(step: Step, plan: string): Promise<void> {
  const { ledger, campaign } = step;
  // The lock is a workflow, which anyone may terminate. The ledger has the last word.
  const holder = ledger.landings.leaseOn(campaign.root);
  if (holder) throw new PassingFault(`${holder.plan} is still landing in the worktree`);
  const { merge } = ledger.reviews.get(plan);
  const remote = await ReviewRemote.of(step);
  if (!merge) await remote.checkProtection();
  await prepareWorktree(step, merge?.by ? await remote.fetch(merge.commit) : await remote.base());
}

export function buildKeyOf({ ledger, campaign }: Step, plan: string, base: string): string {
  const decisions = ledger.decisions.ofRepository(campaign.repository).length;
  return sha256([base, ledger.plans.head(plan).digest, ledger.reviews.get(plan).request, decisions].join());
}

/** Begins the landing that tries the plan, if its text may be run. Otherwise it makes a draft, or says why not. */
function landingFor(step: Step, review: Review, base: string): string | undefined {
  const { ledger, campaign } = step;
  const plan = ledger.plans.current(review.plan);
  const isSigned = signedFixes(step, plan, null).size > 0;
  if (isSigned || presentableUnsigned(step, plan).size) {
    const id = beginLanding(step, plan);
    if (isSigned) ledger.decisions.spend(plan.digest, id);
    return id;
  }
  const ready = readyFixes(plan.fixes);
  const isWanted = configurationOf(step).options.review && ready.size > 0;
  if (isWanted && !review.pull && !isOwnText(plan, ready)) {
    const pending: BranchBuild = { planDigest: plan.digest, selection: packSelection(ready), base, draft: true };
    ledger.reviews.update(review.plan, { pending });
    return undefined;
  }
  const branch = ledger.reviewTargets.get(campaign.id)?.defaultBranch ?? '';
  const cause =
    isWanted && isOwnText(plan, ready) ? unprotected(branch) : 'its fixes may not be run or pushed unsigned';
  const command = `remedy approve ${tokenOfPlan(plan)}${ready.size ? '' : ' --unsafe'}`;
  setProblem(step, review.plan, `It waits for \`${command}\`: ${cause}.`);
  return undefined;
}

export function beginBuild(step: Step, name: string): { buildKey: string; landing?: string } {
  const { ledger, campaign } = step;
  return ledger.transaction(() => {
    const base = worktreeCommit(step, name);
    const buildKey = buildKeyOf(step, name, base);
    const begun = ledger.landings.unfinishedOf(campaign.id, name);
    const { phase, checked, digest } = ledger.plans.head(name);
    if (begun || phase === 'closed') return { buildKey, landing: begun?.id };
    const review = ledger.reviews.update(name, { problem: undefined, busy: true });
    return { buildKey, landing: checked === digest && !review.merge ? landingFor(step, review, base) : undefined };
  });
}

/** Ends a landing in the worktree. Its culprits leave the plan; what passed is to be published, and has not landed. */
export function keepForReview(step: Step, landing: Landing, plan: Plan, skips: SkippedFix[], selection?: string): void {
  const { plans, reviews } = step.ledger;
  settle(step, landing, plan, undefined, skips);
  if (!selection) return;
  const base = worktreeCommit(step, landing.plan);
  const pending = { planDigest: plans.head(landing.plan).digest, selection, base, landing: landing.id };
  reviews.update(landing.plan, { pending });
}
