// The tab that sums a campaign up.
import type { CampaignDetail, PlanProgress } from '../../src/app/api/queries/progress.ts';
import type { ReviewSummary } from '../../src/app/api/queries/reviews.ts';
import { counted, some } from '../../src/core/strings.ts';
import { useCall } from '../api.ts';
import { BurnDownChart } from '../parts/burn-down.tsx';
import { Caveats } from '../parts/caveats.tsx';
import { STAGES } from '../parts/landings.tsx';
import { Outcomes } from '../parts/outcomes.tsx';
import { Pending } from '../parts/states.tsx';
import { Sentence, visible } from '../parts/text.tsx';
import { linkTo } from '../route.ts';

export const reviewOf = (reviews: readonly ReviewSummary[], name: string): ReviewSummary | undefined =>
  reviews.find(({ plan }) => plan.startsWith(`${name}@`));

const REVIEW_STATES: Partial<Record<ReviewSummary['state'], string>> = {
  due: 'due to be put on a branch',
  draft: 'on a local branch, waiting for a signature',
  open: 'waiting for a review and a merge',
  unaccepted: 'merged, and waiting for a person to accept them',
};

function awaited(plan: PlanProgress, { approvers }: CampaignDetail, review?: ReviewSummary): string {
  const { phase, stage, ready, approvedBy, quorum } = plan;
  if (phase !== 'waiting') return stage ? STAGES[stage] : 'Being planned';
  if (review)
    return `${counted(review.fixes, 'fix')} ${REVIEW_STATES[review.state] ?? review.state}${review.problem ? `: ${review.problem.split('\n')[0]}` : ''}`;
  const others = approvers.filter((name) => !approvedBy.includes(name));
  const who = others.length > 1 ? `${quorum - approvedBy.length} of ${some(others)}` : (others[0] ?? 'you');
  return `${ready ? counted(ready, 'fix') : 'Unsafe fixes'} waiting for ${who}${approvedBy.length ? `; ${some(approvedBy)} approved` : ''}`;
}

/** What waits for whom. */
export function Waiting({ standing }: { standing: CampaignDetail }) {
  const { campaign, heads, reviews, queued, paused } = standing;
  const open = heads.filter(({ phase }) => phase !== 'closed');
  if (!open.length && !queued) return null;
  return (
    <ul class="waiting">
      {open.map((head) => {
        const review = reviewOf(reviews, head.name);
        return (
          <li key={head.name}>
            <span>
              {heads.length > 1 && <b>{visible(review?.share || head.name)}: </b>}
              <Sentence text={awaited(head, standing, review)} />
            </span>
            <span class="actions">
              {review?.url && /^https?:/.test(review.url) && (
                <a href={review.url} target="_blank" rel="noreferrer">
                  Pull request ↗
                </a>
              )}
              {head.phase === 'waiting' && (
                <a class="button primary" href={linkTo({ campaign, tab: 'review', detail: head.name })}>
                  Review
                </a>
              )}
            </span>
          </li>
        );
      })}
      {queued > 0 && (
        <li class="muted">
          {counted(queued, 'more fix')} queued{paused && ', and paused'}
        </li>
      )}
    </ul>
  );
}

export function LiveBurnDown({ campaign }: { campaign: string }) {
  const loaded = useCall('burnDown', { campaign }, 'live');
  return loaded.value ? <BurnDownChart charts={loaded.value} /> : <Pending {...loaded} />;
}

export function Overview({ standing }: { standing: CampaignDetail }) {
  return (
    <main class="single-column">
      <Outcomes outcomes={standing.outcomes} />
      <Waiting standing={standing} />
      <LiveBurnDown campaign={standing.campaign} />
      <Caveats summary={standing} />
    </main>
  );
}
