import { setTimeout as sleep } from 'node:timers/promises';
import { required } from '../../core/collections.ts';
import { sha256 } from '../../core/hash.ts';
import type { Plan, Setback } from '../../core/model/records.ts';
import type { Review, Turn } from '../../core/model/review.ts';
import { packSelection, readyFixes } from '../../plans/selection.ts';
import type { Landing } from '../../platform/ledger/landings.ts';
import { settle } from '../apply/settle.ts';
import { beginLanding, signedFixes } from '../decide/approval.ts';
import { configurationOf, type Step, StepError } from '../step.ts';
import { tokenOfPlan } from '../validate/revision.ts';
import { isOwnText, presentableUnsigned } from './authority.ts';
import { setProblem } from './lifecycle.ts';
import { Stage } from './remote.ts';
import { prepareWorktree } from './worktree.ts';

const TURN_POLL_MS = 50;

export const unprotected = (branch: string): string =>
  `the default branch, ${branch}, does not require an approving review, so a pull request could be merged with no person's consent`;

/** The commit at which this plan holds the worktree. */
export function turnOf({ ledger, campaign }: Step, plan: string): string {
  const turn = ledger.memos.get<Turn>('turn', campaign.id);
  if (turn?.plan !== plan || !turn.commit) throw new StepError('The plan does not hold the worktree');
  return turn.commit;
}

export function endTurn({ ledger, campaign }: Step, plan: string): void {
  if (ledger.memos.get<Turn>('turn', campaign.id)?.plan !== plan) return;
  if (ledger.landings.unfinished(campaign.id).every((landing) => landing.plan !== plan))
    ledger.memos.set('turn', campaign.id, {});
}

/** Waits for the campaign's one worktree, and brings it to the accepted merge, or else to the newest base. */
export async function takeWorktree(step: Step, plan: string): Promise<boolean> {
  const { ledger, campaign, signal } = step;
  const { end, merge } = ledger.reviews.get(plan);
  if (end || ledger.landings.unfinished(campaign.id).some((landing) => landing.plan === plan)) return false;
  while ((ledger.memos.get<Turn>('turn', campaign.id)?.plan ?? plan) !== plan)
    await sleep(TURN_POLL_MS, undefined, { signal });
  ledger.memos.set('turn', campaign.id, { plan } satisfies Turn);
  const stage = await Stage.of(step);
  if (!merge) await stage.checkIsolation();
  const commit = merge?.by ? await stage.fetch(merge.commit) : await stage.base();
  await prepareWorktree(step, commit);
  ledger.memos.set('turn', campaign.id, { plan, commit } satisfies Turn);
  return true;
}

/** All that a presentation depends on. */
export function attemptKey({ ledger, campaign }: Step, { plan, request }: Review, base: string): string {
  const { digest } = ledger.plans.head(plan);
  return sha256([base, digest, request, ledger.decisions.ofRepository(campaign.repository).length].join());
}

/** Begins the landing that tries the plan in the worktree, if its text may be run. Returns its id. */
export function beginPresentation(step: Step, name: string): string | undefined {
  const { ledger, campaign } = step;
  return ledger.transaction(() => {
    const begun = ledger.landings.unfinished(campaign.id).find(({ plan }) => plan === name);
    const head = ledger.plans.head(name);
    if (begun || head.phase === 'closed') return begun?.id;
    const base = turnOf(step, name);
    const review = ledger.reviews.get(name);
    ledger.reviews.update(name, {
      attempt: { key: attemptKey(step, review, base), at: Date.now() },
      problem: undefined,
    });
    const plan = ledger.plans.load(head.digest);
    if (head.checked !== head.digest || review.merge) return undefined;

    const isSigned = signedFixes(step, plan, null).size > 0;
    if (isSigned || presentableUnsigned(step, plan).size) {
      const id = beginLanding(step, plan);
      if (isSigned) ledger.decisions.spend(plan.digest, id);
      return id;
    }

    const ready = readyFixes(plan.fixes);
    const isAsked = configurationOf(step).options.review;
    if (isAsked && ready.size && !review.pull && !isOwnText(plan, ready)) {
      ledger.reviews.update(name, {
        pending: { planDigest: plan.digest, selection: packSelection(ready), base, draft: true },
      });
      return undefined;
    }
    const isUnprotected = isAsked && ready.size && isOwnText(plan, ready);
    const defaultBranch = ledger.memos.get<{ defaultBranch: string }>('venue', campaign.id)?.defaultBranch ?? '';
    const cause = isUnprotected ? unprotected(defaultBranch) : 'its fixes may not be run or pushed unsigned';
    setProblem(
      step,
      name,
      `It waits for \`remedy approve ${tokenOfPlan(plan)}${ready.size ? '' : ' --unsafe'}\`: ${cause}.`,
    );
    return undefined;
  });
}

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
