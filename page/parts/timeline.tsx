// Shows events in the order of their time.
import type { HistoryEvent } from '../../src/app/api/queries/history.ts';
import { Output, Sentence, When } from './text.tsx';

type Entry = Pick<HistoryEvent, 'at' | 'type' | 'summary' | 'data'> & Partial<HistoryEvent>;

function toneOf({ type, source }: Entry): string {
  if (source === 'temporal') return 'faint';
  if (/failed|refused|halted|unreadable/.test(type)) return 'bad';
  if (/rolled-back|abandoned|rejected|cancelled/.test(type)) return 'warn';
  return /passed|applied|done/.test(type) ? 'good' : 'plain';
}

export function Timeline({ events }: { events: readonly Entry[] }) {
  if (!events.length) return <p class="muted">Nothing has happened yet.</p>;
  return (
    <ol class="timeline">
      {events.map((event) => {
        const { at, summary, outcome, reason, data } = event;
        const output = [data?.output ?? [], data?.problems ?? []].flat().join('\n');
        return (
          <li class={toneOf(event)}>
            <When at={at} exact />
            <div>
              <Sentence text={summary} />
              {outcome && (
                <span class="muted">
                  {' '}
                  → {outcome}
                  {reason && (
                    <>
                      : <Sentence text={reason.split('\n')[0] ?? ''} />
                    </>
                  )}
                </span>
              )}
              {output && (
                <details>
                  <summary>Output</summary>
                  <Output text={output} />
                </details>
              )}
            </div>
          </li>
        );
      })}
    </ol>
  );
}
