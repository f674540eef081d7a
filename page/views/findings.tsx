// The tab with every finding of a campaign, whatever became of it.
import { useState } from 'preact/hooks';
import type { CampaignDetail } from '../../src/app/api/queries/progress.ts';
import { OUTCOMES } from '../../src/core/model/lifecycle.ts';
import { counted, grouped } from '../../src/core/strings.ts';
import { useCall } from '../api.ts';
import { useCardStore } from '../cards.ts';
import { cursorKeys, useKeys } from '../keys.ts';
import { OutcomeLabel, present, totalOf } from '../parts/outcomes.tsx';
import { Rows } from '../parts/rows.tsx';
import { Empty, Pending } from '../parts/states.tsx';
import { linkTo } from '../route.ts';
import { FINDING_ROW_HEIGHT, FindingDetail, FindingRow } from './finding.tsx';

export function Findings({ standing: { campaign, outcomes }, detail }: { standing: CampaignDetail; detail?: string }) {
  const outcome = OUTCOMES.find((each) => each === detail);
  const [text, setText] = useState('');
  const [wanted, setCursor] = useState(0);
  const [pane, setPane] = useState<'fixes' | 'detail'>('fixes');
  const found = useCall('search', { campaign, outcome, text }, 'live');
  const store = useCardStore(campaign);
  const numbers = found.value ?? [];
  const cursor = Math.min(wanted, Math.max(0, numbers.length - 1));
  const n = numbers[cursor];
  useKeys(cursorKeys(numbers.length, setCursor));
  const open = (index: number): void => {
    setCursor(index);
    setPane('detail');
  };

  return (
    <main class="workspace">
      <div class="toolbar">
        <nav class="segments" aria-label="Outcome">
          <a href={linkTo({ campaign, tab: 'findings' })} aria-current={!outcome}>
            <b>{grouped(totalOf(outcomes))}</b> in all
          </a>
          {present(outcomes).map((each) => (
            <a key={each} href={linkTo({ campaign, tab: 'findings', detail: each })} aria-current={each === outcome}>
              <OutcomeLabel outcome={each} count={outcomes[each]} />
            </a>
          ))}
        </nav>
        <input
          type="search"
          aria-label="Filter by path or rule"
          placeholder="Filter by path or rule"
          maxLength={300}
          value={text}
          onInput={(event) => setText(event.currentTarget.value)}
        />
      </div>
      {n !== undefined ? (
        <div class="panes" data-pane={pane}>
          <section class="pane fixes">
            <header>
              <h2>{counted(numbers.length, 'finding')}</h2>
            </header>
            <Rows label="Findings" count={numbers.length} rowHeight={FINDING_ROW_HEIGHT} cursor={cursor} isActive>
              {(index) => (
                <FindingRow
                  store={store}
                  n={numbers[index] as number}
                  isCursor={index === cursor}
                  onOpen={() => open(index)}
                />
              )}
            </Rows>
          </section>
          <FindingDetail store={store} campaign={campaign} n={n} onBack={() => setPane('fixes')} />
        </div>
      ) : found.value ? (
        <Empty title={totalOf(outcomes) ? 'No finding matches' : 'This campaign has no findings'} />
      ) : (
        <Pending {...found} />
      )}
    </main>
  );
}
