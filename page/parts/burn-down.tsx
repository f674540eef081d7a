// A chart of the findings after each scan of a schedule.
import type { BurnDown } from '../../src/app/api/queries/burn-down.ts';
import { grouped } from '../../src/core/strings.ts';
import { OutcomeBar } from './outcomes.tsx';
import { visible, When } from './text.tsx';

const SHOWN_ROWS = 15;

function Rounds({ rounds }: Pick<BurnDown, 'rounds'>) {
  const first = rounds[0];
  const last = rounds.at(-1);
  if (!first || !last) return null;
  const start = Date.parse(first.at);
  const span = Date.parse(last.at) - Date.parse(first.at) || 1;
  const highest = rounds.reduce((most, { findings }) => Math.max(most, findings), 1);
  const points = rounds
    .map(({ at, findings }) => `${(100 * (Date.parse(at) - start)) / span},${100 - (98 * findings) / highest}`)
    .join(' ');
  return (
    <figure class="rounds">
      <svg
        viewBox="0 0 100 100"
        preserveAspectRatio="none"
        role="img"
        aria-label={`Findings over ${rounds.length} scans`}
      >
        <polygon points={`0,100 ${points} 100,100`} />
        <polyline points={points} />
      </svg>
      <figcaption>
        {[first, last].map(({ at, findings }) => (
          <span>
            <b>{grouped(findings)}</b> on <When at={at} />
          </span>
        ))}
      </figcaption>
    </figure>
  );
}

function Bars({ by, rows }: BurnDown) {
  const sum = (some: BurnDown['rows'], key: 'first' | 'now'): number =>
    some.reduce((total, row) => total + row[key], 0);
  const rest = rows.slice(SHOWN_ROWS);
  const others = { name: `${rest.length} others`, first: sum(rest, 'first'), now: sum(rest, 'now') };
  const shown = rest.length > 1 ? [...rows.slice(0, SHOWN_ROWS), others] : rows;
  const whole = Math.max(...shown.flatMap(({ first, now }) => [first, now]));
  return (
    <table class="burn" aria-label={`Burn-down by ${by}`}>
      <thead>
        <tr>
          <th>By {by}</th>
          <td />
          <th class="figure">left</th>
          <th class="figure">at first</th>
        </tr>
      </thead>
      <tbody>
        {shown.map(({ name, first, now }) => (
          <tr key={name}>
            <td>{visible(name)}</td>
            <td class="share">
              <OutcomeBar outcomes={{ ready: now, excluded: Math.max(0, first - now) }} whole={whole} />
            </td>
            <td class="figure">
              <b>{grouped(now)}</b>
            </td>
            <td class="figure muted">{grouped(first)}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

export function BurnDownChart({ charts }: { charts: readonly BurnDown[] }) {
  const [first] = charts;
  if (!first?.rows.length) return null;
  return (
    <section>
      <h2>Burn-down</h2>
      {first.rounds.length > 2 && <Rounds rounds={first.rounds} />}
      <div class="charts">
        {charts.map((chart) => (
          <Bars key={chart.by} {...chart} />
        ))}
      </div>
    </section>
  );
}
