// Sums up the plans that are reviewed on a branch.
import { type Review, tokenOf } from '../../../core/index.ts';
import type { Campaign } from '../../../platform/ledger/campaigns.ts';
import type { Ledger } from '../../../platform/ledger/ledger.ts';

export interface ReviewSummary {
  campaign: string;
  /** The plan's token. */
  plan: string;
  /** The owners, rule or folder that it is for. */
  share: string;
  branch: string;
  url?: string;
  /** `draft` is on a local branch, untested, until it is signed. `unaccepted` was merged with no person's approval. */
  state: 'due' | 'draft' | 'open' | 'unaccepted' | 'merged' | 'closed' | 'withdrawn';
  fixes: number;
  /** Why it waits, where that is not simply for its reviewers. */
  problem?: string;
  /** Set when the problem is that something failed, and not that a person is needed. */
  hasFailed: boolean;
}

function stateOf({ end, state, merge, published }: Review): ReviewSummary['state'] {
  if (end && end !== 'left') return end;
  if (state === 'unopened') return 'due';
  if (merge && !merge.by) return 'unaccepted';
  return published.draft ? 'draft' : 'open';
}

const isLive = (ledger: Ledger, { campaign, end }: Review): boolean => !(end || ledger.campaigns.get(campaign).end);

/** The checkout's reviews that a campaign still looks after. */
export const liveReviews = (ledger: Ledger, root: string): Review[] =>
  ledger.reviews.ofCheckout(root).filter((review) => isLive(ledger, review));

/** A campaign's reviews, and those of the repository's other campaigns that are still open. */
export function reviewsOf(ledger: Ledger, { id, root }: Campaign): ReviewSummary[] {
  return ledger.reviews
    .ofCheckout(root)
    .filter((review) => review.campaign === id || isLive(ledger, review))
    .map((review) => ({
      campaign: review.campaign,
      plan: tokenOf(ledger.plans.head(review.plan)),
      share: review.label,
      branch: review.branch,
      url: review.pull?.url,
      state: stateOf(review),
      fixes: review.keys?.length ?? ledger.plans.fixes(ledger.plans.head(review.plan).digest).length,
      problem: review.problem,
      hasFailed: !!(review.problem && review.hasFailed),
    }));
}
