// The review tab, where a person reads a plan and decides on it.
import { useMemo, useRef, useState } from 'preact/hooks';
import type { PlanProgress } from '../../src/app/api/queries/progress.ts';
import type { ReviewSummary } from '../../src/app/api/queries/reviews.ts';
import { GROUPINGS, type Grouping } from '../../src/core/model/grouping.ts';
import { counted } from '../../src/core/strings.ts';
import { call, useCall } from '../api.ts';
import { useKeys } from '../keys.ts';
import { Empty, Pending } from '../parts/states.tsx';
import { capitalised } from '../parts/text.tsx';
import { linkTo } from '../route.ts';
import { reviewOf } from '../views/overview.tsx';
import type { Work } from '../views/work.ts';
import { Decide, type Intent } from './decide.tsx';
import { groupText } from './group-row.tsx';
import { Moved } from './moved.tsx';
import { DecideButtons, Panes, START } from './panes.tsx';
import { Shortcuts } from './shortcuts.tsx';
import { useTicks } from './ticks.ts';

interface Props {
  campaign: string;
  head: PlanProgress;
  /** The campaign's open plans. */
  heads: readonly PlanProgress[];
  reviews: readonly ReviewSummary[];
  /** The version on screen. */
  plan: string;
  show(token?: string): void;
  work: Work;
  /** It keeps its selection and its place while another tab is looked at. */
  isShown: boolean;
}

export function Review({ campaign, head, heads, reviews, plan, show, work, isShown }: Props) {
  const [by, setBy] = useState<Grouping>('shape');
  const [isReversed, setReversed] = useState(false);
  const [filter, setFilter] = useState('');
  const [place, setPlace] = useState(START);
  const [intent, setIntent] = useState<Intent>();
  const [showsKeys, setShowsKeys] = useState(false);
  const search = useRef<HTMLInputElement>(null);
  const loaded = useCall('groups', { plan, by });
  const all = loaded.value?.groups;
  const ticks = useTicks(all);
  const ticked = useMemo(() => [...ticks.numbers], [ticks.numbers]);
  const groups = useMemo(() => {
    const wanted = filter.trim().toLowerCase();
    const matching = all?.filter(
      (group) => !wanted || [groupText(group), ...group.rules].join(' ').toLowerCase().includes(wanted),
    );
    return isReversed ? matching?.reverse() : matching;
  }, [all, filter, isReversed]);

  const hasMoved = !work.isBusy && (head.phase === 'closed' || (head.phase === 'waiting' && head.token !== plan));
  const canDecide = !work.isBusy && head.token === plan && head.phase === 'waiting';
  const decide = canDecide
    ? (kind: Intent['kind'], numbers: readonly number[]) => setIntent({ kind, plan, numbers: [...numbers] })
    : undefined;
  const regroup = (next: Grouping): void => {
    setBy(next);
    setReversed(false);
    setPlace(START);
  };
  // The page moves on by itself only when that shows nothing new. Otherwise it first says what has changed.
  const onDecide = (started: Promise<{ job: number }>): void =>
    work.follow(started, async ({ result }) => {
      const { current, joined } = await call('changes', { plan });
      if (result !== 'refused' && !joined.length) show(current);
    });
  const nextGrouping = () => regroup(GROUPINGS[(GROUPINGS.indexOf(by) + 1) % GROUPINGS.length] as Grouping);
  useKeys(isShown ? { g: nextGrouping, '/': () => search.current?.focus(), '?': () => setShowsKeys(true) } : {});

  if (!isShown) return null;
  return (
    <main class="workspace">
      {hasMoved && (
        <Moved
          plan={plan}
          onAccept={(token) => {
            work.dismiss();
            show(token);
          }}
        />
      )}
      <div class="toolbar">
        {heads.length > 1 && (
          <select
            aria-label="Plan"
            value={head.name}
            onChange={(event) =>
              location.assign(linkTo({ campaign, tab: 'review', detail: event.currentTarget.value }))
            }
          >
            {heads.map(({ name }) => (
              <option key={name} value={name}>
                {reviewOf(reviews, name)?.share || name}
              </option>
            ))}
          </select>
        )}
        <fieldset class="segments">
          <legend class="unseen">Group by</legend>
          {GROUPINGS.map((each) => (
            <button type="button" key={each} aria-pressed={each === by} onClick={() => regroup(each)}>
              {capitalised(each)}
            </button>
          ))}
        </fieldset>
        <button
          type="button"
          class="quiet"
          title="Reverse the order"
          onClick={() => {
            setReversed(!isReversed);
            setPlace(START);
          }}
        >
          {(by === 'shape') !== isReversed ? 'Odd ones first' : 'Largest first'} ⇅
        </button>
        <input
          type="search"
          ref={search}
          aria-label="Filter the groups"
          placeholder="Filter"
          value={filter}
          onInput={(event) => setFilter(event.currentTarget.value)}
          onKeyDown={(event) => event.key === 'Enter' && event.currentTarget.blur()}
        />
        <code class="token" title="A decision binds this version of the plan">
          {plan}
        </code>
        <button type="button" class="quiet keys" onClick={() => setShowsKeys(true)}>
          Keys <kbd>?</kbd>
        </button>
      </div>
      {groups?.length ? (
        <Panes {...{ campaign, plan, groups, ticks, place, setPlace, decide }} noun={by} />
      ) : groups ? (
        <Empty title={all?.length ? 'No group matches' : 'This plan holds no fix'} />
      ) : (
        <Pending {...loaded} />
      )}
      {ticked.length > 0 && (
        <footer class="selection">
          <b role="status">{counted(ticked.length, 'fix')} selected</b>
          <button type="button" class="quiet" onClick={ticks.clear}>
            Clear
          </button>
          <div class="actions">
            <DecideButtons decide={decide} numbers={ticked} what="selection" />
          </div>
        </footer>
      )}
      {intent && <Decide intent={intent} onClose={() => setIntent(undefined)} onDecide={onDecide} />}
      {showsKeys && <Shortcuts onClose={() => setShowsKeys(false)} />}
    </main>
  );
}
