// Prints a campaign's reviews and shares.
import { counted, grouped, some } from '../../../core/index.ts';
import type { CampaignSummary } from '../../api/queries/status.ts';
import { inline, table } from '../terminal.ts';

/** A campaign's reviews or shares, and what still waits in its queue. */
export function sharesText({ campaign, reviews, queued, paused, problems }: CampaignSummary): string {
  const rows = reviews.map(({ url, branch, state, fixes, share }) =>
    [url ?? branch, state, grouped(fixes), share].map(inline),
  );
  const columns = ['review', 'state', 'fixes', 'for'].map((heading) => ({ heading, numeric: heading === 'fixes' }));
  const causes = reviews.flatMap(({ branch, problem }) => (problem ? `${branch}: ${problem}` : []));
  const waits = causes.filter((cause) => !problems.includes(cause)).map(inline);
  const earlier = [...new Set(reviews.map((review) => review.campaign))].filter((id) => id !== campaign);
  return [
    ...(rows.length ? [table(columns, rows)] : []),
    ...(earlier.length ? [`Earlier campaigns that still look after reviews: ${some(earlier)}.`] : []),
    ...waits,
    ...(queued ? [`Queued behind the open plans or the pace: ${counted(queued, 'fix')}.`] : []),
    ...(paused ? ['The campaign is paused until `remedy resume`.'] : []),
  ].join('\n');
}

/** A summary also lists the reviews that earlier campaigns have open. */
export const hasOwnReviews = ({ campaign, reviews }: CampaignSummary): boolean =>
  reviews.some((review) => review.campaign === campaign);
