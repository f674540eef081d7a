// Starts the review page, and shows the view that the address names.
import { render } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { messageOf } from '../src/core/errors.ts';
import { call, Pulse } from './api.ts';
import { Notice } from './parts/states.tsx';
import { useRoute } from './route.ts';
import { Campaign } from './views/campaign.tsx';
import { Campaigns } from './views/campaigns.tsx';

const POLL_MS = 400;

function usePulse() {
  const [beat, setBeat] = useState({ pulse: '', repository: '', error: '' });
  useEffect(() => {
    const poll = async (): Promise<void> => {
      const next = await call('pulse', {}).then(
        (answer) => ({ ...answer, error: '' }),
        (error) => ({ error: messageOf(error) }),
      );
      setBeat((last) => {
        const merged = { ...last, ...next };
        return merged.pulse === last.pulse && merged.error === last.error ? last : merged;
      });
      setTimeout(poll, document.hidden || next.error ? POLL_MS * 5 : POLL_MS);
    };
    void poll();
  }, []);
  return beat;
}

function App() {
  const { pulse, repository, error } = usePulse();
  const route = useRoute();
  useEffect(() => {
    document.title = repository ? `${repository} · Remedy` : 'Remedy';
  }, [repository]);
  const home = (
    <a class="brand" href="#/" title="All campaigns">
      <img src="icon.svg" alt="Remedy" width="20" height="20" />
      <span>{repository}</span>
    </a>
  );
  return (
    <Pulse.Provider value={pulse}>
      {error && <Notice tone="bad">{error}</Notice>}
      {pulse &&
        (route.campaign ? <Campaign key={route.campaign} home={home} route={route} /> : <Campaigns home={home} />)}
    </Pulse.Provider>
  );
}

render(<App />, document.body);
