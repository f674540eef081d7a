// One finding, as a row of a list and in full.
import type { ComponentChildren } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import type { Card } from '../../src/app/api/queries/cards.ts';
import type { Caution } from '../../src/core/model/records.ts';
import { counted } from '../../src/core/strings.ts';
import { type CardStore, useCard } from '../cards.ts';
import { Diff, InlineDiff } from '../parts/diff.tsx';
import { OutcomeLabel } from '../parts/outcomes.tsx';
import { isNarrow } from '../parts/rows.tsx';
import { Notice } from '../parts/states.tsx';
import { Output, Sentence, visible } from '../parts/text.tsx';
import { History } from './history.tsx';

export const FINDING_ROW_HEIGHT = 44;

const SAFETY = {
  safe: 'calls this fix safe',
  unsafe: 'does not call this fix safe',
  unlabelled: 'does not say whether this fix is safe',
};

const CAUTIONS: Partial<Record<Caution, string>> = {
  uncommitted: 'The file has changes that are not committed.',
  test: 'It changes a test.',
  manifest: 'It changes a manifest or a lock file.',
  'linter-settings': "It changes a linter's settings.",
  unproven: 'Nothing proves that the report was made from this very text.',
};

export const hasChange = ({ files }: Card): boolean =>
  files.some(({ hunks, operations }) => operations.length || hunks.flat().some(({ sign }) => sign !== ' '));

interface RowProps {
  store: CardStore;
  n: number;
  isCursor: boolean;
  onOpen(): void;
  /** Where the row can be ticked. */
  tick?: { isOn: boolean; toggle(extend: boolean): void };
}

export function FindingRow({ store, n, isCursor, onOpen, tick }: RowProps) {
  const { card, error } = useCard(store, n);
  const where = card ? `${visible(card.path)}:${card.line}` : '';
  // The list is drawn again at every scroll event.
  const change = useMemo(() => {
    if (card && hasChange(card)) return <InlineDiff files={card.files} lead={isNarrow() ? 14 : 48} />;
    return card && <span class="inline">{visible(card.message)}</span>;
  }, [card]);
  const tabIndex = isCursor ? 0 : -1;
  return (
    <>
      {tick && (
        <label class="tick">
          <input
            type="checkbox"
            aria-label={`Select the fix at ${where}`}
            tabIndex={tabIndex}
            checked={tick.isOn}
            onClick={(event) => tick.toggle(event.shiftKey)}
          />
        </label>
      )}
      <button type="button" class="row-body finding" tabIndex={tabIndex} onClick={onOpen}>
        {card ? (
          <>
            <span class="where">
              <span class="place">
                <bdi>{where}</bdi>
              </span>
              <span class="rule">
                {tick ? (
                  card.planned?.held && <OutcomeLabel outcome="unsafe" />
                ) : (
                  <OutcomeLabel outcome={card.outcome} />
                )}
                {visible(card.rule)}
              </span>
            </span>
            {change}
          </>
        ) : (
          <span class={error ? 'muted' : 'placeholder'}>{error}</span>
        )}
      </button>
    </>
  );
}

function Facts({ card }: { card: Card }) {
  const { tool, safety, planned, outcome, reason } = card;
  return (
    <dl class="facts">
      <dt>Evidence</dt>
      <dd>
        <p>{visible(card.message)}</p>
        {card.flagged && <code class="flagged-text">{visible(card.flagged)}</code>}
        <p class="muted">{visible(`${tool} · ${card.rule} · ${card.severity}`)}</p>
      </dd>
      {safety && (
        <>
          <dt>Safety</dt>
          <dd>
            {card.title && <p>{visible(card.title)}</p>}
            <p class={safety === 'unsafe' ? 'caution' : undefined}>
              {visible(tool)} {SAFETY[safety]}.
            </p>
            {card.cautions.map(
              (caution) =>
                CAUTIONS[caution] && (
                  <p class="caution" key={caution}>
                    {CAUTIONS[caution]}
                  </p>
                ),
            )}
            {planned?.held && (
              <p class="caution">
                <Sentence text={planned.held} />
              </p>
            )}
            {!!planned?.needs && <p>It lands only with {counted(planned.needs, 'other fix')}.</p>}
            {!!planned?.round && <p>It is shown on the text that earlier rounds of fixes leave.</p>}
            {planned?.isGrouped && <p>It lands with the rest of its patch, or not at all.</p>}
          </dd>
        </>
      )}
      {planned && (
        <>
          <dt>Checks</dt>
          <dd>
            <p>{planned.passedBuiltInChecks ? 'The built-in checks found no new error.' : 'Not checked yet.'}</p>
            <p class="muted">Commands and gates run once you approve.</p>
          </dd>
        </>
      )}
      <dt>Outcome</dt>
      <dd>
        <p>
          <OutcomeLabel outcome={outcome} /> <code class="muted id">{card.findingId}</code>
        </p>
        {reason && (
          <p>
            <Sentence text={reason.split('\n')[0] ?? ''} />
          </p>
        )}
      </dd>
    </dl>
  );
}

type DetailProps = { store: CardStore; campaign: string; n: number; actions?: ComponentChildren; onBack(): void };

export function FindingDetail({ store, campaign, n, actions, onBack }: DetailProps) {
  const { card, error } = useCard(store, n);
  const [showsHistory, setShowsHistory] = useState(false);
  return (
    <section class="pane detail" aria-label="The finding">
      <header>
        <button type="button" class="back" onClick={onBack}>
          ← List
        </button>
        <h2>{card && `${visible(card.path)}:${card.line}`}</h2>
        <div class="actions">
          <button type="button" aria-pressed={showsHistory} onClick={() => setShowsHistory(!showsHistory)}>
            Timeline
          </button>
          {actions}
        </div>
      </header>
      {error && <Notice tone="bad">{error}</Notice>}
      {card && (
        <div class="detail-body" key={n}>
          <div>
            {showsHistory && <History campaign={campaign} finding={card.findingId} />}
            <Diff files={card.files} flagged={hasChange(card) ? undefined : card.line} />
            {card.reason?.includes('\n') && <Output text={card.reason.slice(card.reason.indexOf('\n') + 1)} />}
          </div>
          <Facts card={card} />
        </div>
      )}
    </section>
  );
}
