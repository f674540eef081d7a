// The list of the repository's campaigns.
import type { ComponentChildren } from 'preact';
import { useCall } from '../api.ts';
import { Outcomes, StateBadge } from '../parts/outcomes.tsx';
import { Empty, Pending } from '../parts/states.tsx';
import { Problem, When } from '../parts/text.tsx';
import { linkTo } from '../route.ts';
import { LiveBurnDown, Waiting } from './overview.tsx';

export function Campaigns({ home }: { home: ComponentChildren }) {
  const loaded = useCall('campaigns', {}, 'live');
  const campaigns = loaded.value;
  return (
    <>
      <header class="top">
        {home}
        <h1>Campaigns</h1>
      </header>
      {!campaigns && <Pending {...loaded} />}
      {campaigns?.length === 0 && (
        <Empty title="No campaign yet">
          <p>Start one in a terminal, and it appears here.</p>
          <pre class="output">remedy run --scan "npx eslint -f json ."</pre>
        </Empty>
      )}
      {!!campaigns?.length && (
        <main class="single-column">
          {campaigns.map((standing, index) => {
            const { campaign, state, startedAt, outcomes, problems } = standing;
            return (
              <article class="card" key={campaign}>
                <header>
                  <h2>
                    <a href={linkTo({ campaign })}>{campaign}</a>
                  </h2>
                  <span class="muted">
                    <When at={startedAt} />
                  </span>
                  <StateBadge state={state} />
                </header>
                <Outcomes outcomes={outcomes} />
                {problems[0] && <Problem text={problems[0].split('\n')[0] ?? ''} />}
                <Waiting standing={standing} />
                {index === 0 && <LiveBurnDown campaign={campaign} />}
              </article>
            );
          })}
        </main>
      )}
    </>
  );
}
