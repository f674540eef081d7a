// The tab that shows how far each plan and landing has come.
import { useState } from 'preact/hooks';
import type { CampaignDetail } from '../../src/app/api/queries/progress.ts';
import { grouped } from '../../src/core/strings.ts';
import { useCall } from '../api.ts';
import { type CardStore, useCard, useCardStore } from '../cards.ts';
import { Claims } from '../parts/claims.tsx';
import { Culprit, Dependants, Landings } from '../parts/landings.tsx';
import { Outcomes } from '../parts/outcomes.tsx';
import { Pending } from '../parts/states.tsx';
import { Timeline } from '../parts/timeline.tsx';
import { linkTo } from '../route.ts';
import { History } from './history.tsx';

const SHOWN_CULPRITS = 20;

function LoadedCulprit({ store, n }: { store: CardStore; n: number }) {
  const { card } = useCard(store, n);
  return card ? <Culprit card={card} /> : null;
}

export function Progress({ standing, onCancel }: { standing: CampaignDetail; onCancel?: () => void }) {
  const { campaign, outcomes } = standing;
  const loaded = useCall('progress', { campaign }, 'live');
  const [asksTemporal, setAsksTemporal] = useState(false);
  const store = useCardStore(campaign);
  if (!loaded.value) return <Pending {...loaded} />;
  const { landings, culprits, dependants, verification, events } = loaded.value;
  return (
    <main class="single-column">
      <Outcomes outcomes={outcomes} />
      {culprits.length > 0 && (
        <section aria-label="Culprits">
          <header>
            <h2>Culprits</h2>
            {(culprits.length > SHOWN_CULPRITS || dependants > 0) && (
              <a href={linkTo({ campaign, tab: 'findings', detail: 'vetoed' })}>
                All {grouped(culprits.length + dependants)} vetoed
              </a>
            )}
          </header>
          {culprits.slice(0, SHOWN_CULPRITS).map((n) => (
            <LoadedCulprit key={n} store={store} n={n} />
          ))}
          <Dependants count={dependants} />
        </section>
      )}
      {verification && <Claims {...verification} />}
      <section>
        <header>
          <h2>Landings</h2>
          {onCancel && (
            <button type="button" onClick={onCancel}>
              Cancel the campaign…
            </button>
          )}
        </header>
        {landings.length ? <Landings landings={landings} /> : <p class="muted">Nothing has been approved yet.</p>}
      </section>
      <section>
        <header>
          <h2>Timeline</h2>
          {!asksTemporal && (
            <button type="button" onClick={() => setAsksTemporal(true)}>
              Add Temporal's history
            </button>
          )}
        </header>
        {asksTemporal ? <History campaign={campaign} /> : <Timeline events={events} />}
      </section>
    </main>
  );
}
