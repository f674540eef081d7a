import type { CampaignStanding, PlanProgress } from '../../src/api/progress.js';
import { counted, some } from '../../src/contracts/words.js';
import { Caveats } from '../parts/caveats.js';
import { STAGES } from '../parts/landings.js';
import { Outcomes } from '../parts/outcomes.js';
import { visible } from '../parts/text.js';
import { linkTo } from '../route.js';

function awaited({ phase, stage, ready, approvedBy, quorum }: PlanProgress): string {
  if (phase !== 'waiting') return stage ? STAGES[stage] : 'Being planned';
  const missing = quorum - approvedBy.length;
  const who = missing > 1 ? `${missing} approvers` : approvedBy.length ? 'another approver' : 'an approver';
  const what = ready ? counted(ready, 'fix') : 'Unsafe fixes';
  return `${what} waiting for ${who}${approvedBy.length ? `; ${some(approvedBy)} approved` : ''}`;
}

/** What waits for whom. */
export function Waiting({ standing: { campaign, heads } }: { standing: CampaignStanding }) {
  const open = heads.filter(({ phase }) => phase !== 'closed');
  if (!open.length) return null;
  return (
    <ul class="waiting">
      {open.map((head) => (
        <li key={head.name}>
          <span>
            {heads.length > 1 && <code>{head.name}</code>} {visible(awaited(head))}
          </span>
          {head.phase === 'waiting' && (
            <a class="button primary" href={linkTo({ campaign, tab: 'review', detail: head.name })}>
              Review
            </a>
          )}
        </li>
      ))}
    </ul>
  );
}

export function Overview({ standing }: { standing: CampaignStanding }) {
  return (
    <main class="sheet">
      <Outcomes outcomes={standing.outcomes} />
      <Waiting standing={standing} />
      <Caveats summary={standing} />
    </main>
  );
}
