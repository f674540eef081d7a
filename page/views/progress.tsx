import { useState } from 'preact/hooks';
import type { CampaignStanding } from '../../src/api/progress.js';
import { grouped } from '../../src/contracts/words.js';
import { useCall } from '../api.js';
import { type CardStore, useCard, useCardStore } from '../cards.js';
import { Claims } from '../parts/claims.js';
import { Culprit, Dependants, Landings } from '../parts/landings.js';
import { Outcomes } from '../parts/outcomes.js';
import { Pending } from '../parts/states.js';
import { Timeline } from '../parts/timeline.js';
import { linkTo } from '../route.js';
import { History } from './history.js';

const SHOWN_CULPRITS = 20;

function LoadedCulprit({ store, n }: { store: CardStore; n: number }) {
  const { card } = useCard(store, n);
  return card ? <Culprit card={card} /> : null;
}

export function Progress({
  standing: { campaign, outcomes },
  onCancel,
}: {
  standing: CampaignStanding;
  onCancel?: () => void;
}) {
  const loaded = useCall('progress', { campaign }, 'live');
  const [asksTemporal, setAsksTemporal] = useState(false);
  const store = useCardStore(campaign);
  if (!loaded.value) return <Pending {...loaded} />;
  const { landings, culprits, dependants, verification, events } = loaded.value;
  return (
    <main class="sheet">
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
