// The timeline of a campaign or of one finding, with links to its workflows. Asking for it starts the engine.
import { useState } from 'preact/hooks';
import { useCall } from '../api.ts';
import { Pending } from '../parts/states.tsx';
import { Timeline } from '../parts/timeline.tsx';

export function History({ campaign, finding }: { campaign: string; finding?: string }) {
  const history = useCall('history', { campaign, finding }, 'live');
  const [showsTemporal, setShowsTemporal] = useState(false);
  if (!history.value) return <Pending {...history} />;
  const workflows = new Map(history.value.map(({ workflowId, url }) => [workflowId, url]));
  return (
    <>
      <p class="legend">
        <label>
          <input type="checkbox" checked={showsTemporal} onChange={() => setShowsTemporal(!showsTemporal)} /> Temporal's
          events
        </label>
        {[...workflows].map(
          ([id, url]) =>
            url &&
            /^https?:/.test(url) && (
              <a key={id} href={url} target="_blank" rel="noreferrer">
                {id} in Temporal ↗
              </a>
            ),
        )}
      </p>
      <Timeline events={history.value.filter(({ source }) => showsTemporal || source === 'ledger')} />
    </>
  );
}
