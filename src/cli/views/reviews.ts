import type { CampaignSummary } from '../../api/status.js';
import { counted, grouped } from '../../contracts/words.js';
import { inline, table } from '../terminal.js';

/** A campaign's reviews or shares, and what still waits in its queue. */
export function sharesText({ reviews, queued, paused, problems }: CampaignSummary): string {
  const rows = reviews.map(({ url, branch, share, state, fixes }) => [
    inline(url ?? branch),
    state,
    grouped(fixes),
    inline(share),
  ]);
  const columns = [
    { heading: 'review' },
    { heading: 'state' },
    { heading: 'fixes', numeric: true },
    { heading: 'for' },
  ];
  const waits = reviews.flatMap(({ branch, problem }) =>
    problem && !problems.includes(`${branch}: ${problem}`) ? inline(`${branch}: ${problem}`) : [],
  );
  return [
    ...(rows.length ? [table(columns, rows)] : []),
    ...waits,
    ...(queued ? [`Queued until there is room: ${counted(queued, 'fix')}.`] : []),
    ...(paused ? ['It is paused.'] : []),
  ].join('\n');
}
