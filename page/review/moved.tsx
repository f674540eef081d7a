// Says how the plan differs from the version on screen, which stays until the person asks for the new one.
import { counted, grouped, some } from '../../src/core/strings.ts';
import { useCall } from '../api.ts';
import { type CardStore, useCard, useCardStore } from '../cards.ts';
import { InlineDiff } from '../parts/diff.tsx';
import { Notice } from '../parts/states.tsx';
import { Sentence, visible } from '../parts/text.tsx';

const SHOWN_FIXES = 20;

function Line({ store, n }: { store: CardStore; n: number }) {
  const { card } = useCard(store, n);
  if (!card) return null;
  return (
    <li>
      <span>
        {visible(card.path)}:{card.line}
      </span>{' '}
      <InlineDiff files={card.files} />
      <span class="muted">
        {' '}
        {card.outcome}
        {card.reason && `: ${visible(card.reason.split('\n')[0] ?? '')}`}
      </span>
    </li>
  );
}

function Fixes({ plan, numbers, what }: { plan: string; numbers: readonly number[]; what: string }) {
  const store = useCardStore(plan);
  return (
    <details open={numbers.length <= 3}>
      <summary>
        {counted(numbers.length, 'fix')} {what}
      </summary>
      <ul>
        {numbers.slice(0, SHOWN_FIXES).map((n) => (
          <Line key={n} store={store} n={n} />
        ))}
        {numbers.length > SHOWN_FIXES && <li>and {grouped(numbers.length - SHOWN_FIXES)} more</li>}
      </ul>
    </details>
  );
}

export function Moved({ plan, onAccept }: { plan: string; onAccept(token?: string): void }) {
  const { value: changes, error } = useCall('changes', { plan }, 'live');
  if (!changes) return <Notice tone="warn">{error ?? 'The plan has changed.'}</Notice>;
  const { current, revisions, left, joined, files } = changes;
  const accept = (
    <button type="button" class="primary" onClick={() => onAccept(current)}>
      {current ? 'Review the new version' : 'Close this version'}
    </button>
  );
  return (
    <Notice tone="warn" actions={accept}>
      <p>
        <b>{current ? 'The plan has changed since you opened it.' : 'This plan no longer waits for a decision.'}</b>{' '}
        {revisions.map((text) => (
          <Sentence text={`${text} `} />
        ))}
      </p>
      {files.length > 0 && <p>Files that differ: {visible(some(files))}</p>}
      {left.length > 0 && <Fixes plan={plan} numbers={left} what="left it" />}
      {current && joined.length > 0 && <Fixes plan={current} numbers={joined} what="joined it" />}
    </Notice>
  );
}
