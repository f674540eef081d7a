// One campaign, with a tab for each of its views.
import type { ComponentChildren } from 'preact';
import { useState } from 'preact/hooks';
import type { CampaignDetail } from '../../src/app/api/queries/progress.ts';
import { call, useCall } from '../api.ts';
import { Dialog } from '../parts/dialog.tsx';
import { STAGES } from '../parts/landings.tsx';
import { Outcomes, StateBadge } from '../parts/outcomes.tsx';
import { Empty, Notice, Pending } from '../parts/states.tsx';
import { capitalised, Problem } from '../parts/text.tsx';
import { Review } from '../review/review.tsx';
import { linkTo, type Route, TABS } from '../route.ts';
import { Findings } from './findings.tsx';
import { Overview } from './overview.tsx';
import { Progress } from './progress.tsx';
import { useWork, type Work } from './work.ts';

const TONES = { done: 'good', incomplete: 'bad', refused: 'bad' } as const;

function Activity({ standing, work, isOnProgress }: { standing: CampaignDetail; work: Work; isOnProgress: boolean }) {
  const { campaign, state, heads } = standing;
  const { isBusy, jobResult } = work;
  const stage = heads.find((head) => head.stage)?.stage;
  const details = !isOnProgress && <a href={linkTo({ campaign, tab: 'progress' })}>See the progress</a>;
  if (isBusy || state === 'landing' || state === 'planning') {
    // Work that was started elsewhere pauses when its engine is stopped.
    const resume = !isBusy && (
      <button
        type="button"
        title="Starts the engine if it has stopped"
        onClick={() => work.follow(call('resume', { campaign }))}
      >
        Keep it running
      </button>
    );
    return (
      <Notice
        tone="busy"
        actions={
          <>
            {details}
            {resume}
          </>
        }
      >
        {`${stage ? STAGES[stage] : state === 'planning' ? 'Planning' : 'Working'}…`}
      </Notice>
    );
  }
  if (!jobResult) return null;
  const dismiss = (
    <button type="button" class="quiet" onClick={work.dismiss}>
      Dismiss
    </button>
  );
  return (
    <Notice
      tone={TONES[jobResult.result]}
      actions={
        <>
          {jobResult.result === 'incomplete' && details}
          {dismiss}
        </>
      }
    >
      {jobResult.lines.map((line) => (
        <Problem key={line} text={jobResult.result === 'incomplete' ? (line.split('\n')[0] ?? '') : line} />
      ))}
    </Notice>
  );
}

export function Campaign({ home, route }: { home: ComponentChildren; route: Route }) {
  const { campaign, detail } = route;
  const loaded = useCall('standing', { campaign }, 'live');
  const work = useWork(loaded.refresh);
  // The version of each plan that the person has been shown. Only they, or their own decision, move it on.
  const [seen] = useState(new Map<string, string>());
  const [, redraw] = useState({});
  const [asksToCancel, setAsksToCancel] = useState(false);
  const standing = loaded.value;
  if (!standing)
    return (
      <>
        <header class="top">{home}</header>
        <Pending {...loaded} />
      </>
    );

  const isOpen = ['planning', 'waiting', 'landing'].includes(standing.state);
  const tab = route.tab ?? (isOpen || seen.size ? 'review' : 'overview');
  const heads = standing.heads.filter(
    ({ name, phase, ready }) => seen.has(name) || (phase !== 'closed' && ready !== undefined),
  );
  const head = heads.find(({ name }) => name === detail) ?? heads.find(({ name }) => seen.has(name)) ?? heads[0];
  if (tab === 'review' && head && !seen.has(head.name)) seen.set(head.name, head.token);
  const show = (name: string, token?: string): void => {
    if (token) seen.set(name, token);
    else seen.delete(name);
    redraw({});
  };
  const plan = head && seen.get(head.name);

  return (
    <>
      <header class="top">
        {home}
        <h1>{campaign}</h1>
        <StateBadge state={standing.state} />
        <nav class="tabs" aria-label="Views">
          {TABS.map((each) => (
            <a key={each} href={linkTo({ campaign, tab: each })} aria-current={each === tab && 'page'}>
              {capitalised(each)}
            </a>
          ))}
        </nav>
      </header>
      <Activity standing={standing} work={work} isOnProgress={tab === 'progress'} />
      {head && plan && (
        <Review
          key={head.name}
          {...{ campaign, head, heads, plan, work }}
          reviews={standing.reviews}
          isShown={tab === 'review'}
          show={(token) => show(head.name, token)}
        />
      )}
      {tab === 'review' && !plan && (
        <Empty title={isOpen ? 'The plan is being made' : 'Nothing waits for a decision'}>
          {!isOpen && <Outcomes outcomes={standing.outcomes} />}
        </Empty>
      )}
      {tab === 'findings' && <Findings key={detail} standing={standing} detail={detail} />}
      {tab === 'progress' && (
        <Progress standing={standing} onCancel={isOpen ? () => setAsksToCancel(true) : undefined} />
      )}
      {tab === 'overview' && <Overview standing={standing} />}
      {asksToCancel && (
        <Dialog
          title="Cancel this campaign?"
          onClose={() => setAsksToCancel(false)}
          confirm={{
            label: 'Cancel the campaign',
            tone: 'danger',
            run: () => work.follow(call('cancel', { campaign })),
          }}
        >
          <p>A write in progress is rolled back, and no plan waits any more. What has landed stays.</p>
        </Dialog>
      )}
    </>
  );
}
