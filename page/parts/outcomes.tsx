// Shows states and outcomes as badges, labels and bars.
import { type CampaignState, OUTCOMES, type Outcome, type OutcomeCounts } from '../../src/core/model/lifecycle.ts';
import { grouped } from '../../src/core/strings.ts';
import type { Tone } from './states.tsx';

const STATES: Record<CampaignState, [label: string, tone: Tone]> = {
  planning: ['Planning', 'busy'],
  waiting: ['Waiting for a decision', 'warn'],
  landing: ['Landing', 'busy'],
  parked: ['Parked', 'bad'],
  done: ['Done', 'good'],
  halted: ['Halted', 'bad'],
  cancelled: ['Cancelled', 'plain'],
  invalid: ['Unreadable input', 'bad'],
};

export function StateBadge({ state }: { state: CampaignState }) {
  const [label, tone] = STATES[state];
  return <span class={`badge ${tone}`}>{label}</span>;
}

export const present = (outcomes: OutcomeCounts): Outcome[] => OUTCOMES.filter((outcome) => outcomes[outcome]);

export const totalOf = (outcomes: OutcomeCounts): number =>
  Object.values(outcomes).reduce((sum, count) => sum + count, 0);

export function OutcomeLabel({ outcome, count }: { outcome: Outcome; count?: number }) {
  return (
    <span class={`outcome is-${outcome}`}>
      {count !== undefined && <b>{grouped(count)} </b>}
      {outcome}
    </span>
  );
}

/** @param whole the count that fills the bar, where several bars are compared */
export function OutcomeBar({ outcomes, whole = totalOf(outcomes) }: { outcomes: OutcomeCounts; whole?: number }) {
  let x = 0;
  const order = present(outcomes).sort((a, b) => Number(b === 'applied') - Number(a === 'applied'));
  return (
    <svg class="bar" viewBox="0 0 1000 1" preserveAspectRatio="none" aria-hidden="true">
      {order.map((outcome) => {
        const width = (1000 * (outcomes[outcome] ?? 0)) / whole;
        x += width;
        return <rect key={outcome} class={`is-${outcome}`} x={x - width} width={width} height="1" />;
      })}
    </svg>
  );
}

export function Outcomes({ outcomes }: { outcomes: OutcomeCounts }) {
  if (!totalOf(outcomes)) return <p class="muted">No findings.</p>;
  return (
    <div class="outcomes">
      <OutcomeBar outcomes={outcomes} />
      <p class="legend">
        {present(outcomes).map((outcome) => (
          <OutcomeLabel key={outcome} outcome={outcome} count={outcomes[outcome]} />
        ))}
      </p>
    </div>
  );
}
