import { sha256 } from '../../core/hash.ts';
import type { SignedDecision } from '../../core/model/decision.ts';
import { refusalKey } from '../../core/model/ids.ts';
import type { Review } from '../../core/model/review.ts';
import type { LandingResult } from '../../platform/ledger/landings.ts';
import type { Ledger } from '../../platform/ledger/ledger.ts';
import { campaignState } from '../state.ts';

/** `counted`: more approvers are needed. `presented`: the fixes are on their branch, and a merge will accept them. */
export type Verdict = LandingResult | 'counted' | 'presented' | 'refused';

/** The names under which the ledger records a decision, or its refusal. */
export interface DecisionKeys {
  id: string;
  refusal: string;
}

export const keysOf = (plan: string, signed: SignedDecision): DecisionKeys => ({
  id: sha256(signed.statement),
  refusal: refusalKey(plan, signed),
});

function ofReview(ledger: Ledger, review: Review, digest: string, landing: string | null): Verdict {
  const result = landing && ledger.landings.get(landing).result;
  if (result && result !== 'landed') return result;
  if (review.end === 'merged') return 'landed';
  if (review.problem && review.hasFailed) return 'incomplete';
  if (!landing && ledger.plans.head(review.plan).digest !== digest) return 'outdated';
  return review.problem || review.end === 'closed' ? 'incomplete' : 'presented';
}

/** What became of an approval of one version of a plan; undefined until that is known. */
export function verdictOf(ledger: Ledger, plan: string, digest: string, keys?: DecisionKeys): Verdict | undefined {
  const head = ledger.plans.head(plan);
  const review = ledger.reviews.find(plan);
  const campaign = ledger.campaigns.get(head.campaign);
  const decision = keys && ledger.decisions.find(keys.id);
  if (decision && !decision.landing && !(review && ledger.events.withKey(`approved ${decision.id}`)?.data?.quorate))
    return 'counted';
  // A plan that has closed is followed on until its campaign has opened the next, or has ended.
  const isSettling = head.phase === 'closed' && campaignState(ledger, campaign) === 'planning';
  if (head.phase === 'planning' || head.phase === 'landing' || isSettling || (review?.busy && !campaign.end))
    return undefined;
  if (decision && review)
    return campaign.end === 'cancelled' ? 'cancelled' : ofReview(ledger, review, digest, decision.landing);
  const result = decision?.landing ? ledger.landings.get(decision.landing).result : undefined;
  if (result) return result;
  if (head.digest !== digest || head.phase === 'closed') return 'outdated';
  return keys && ledger.events.withKey(keys.refusal) && 'refused';
}
