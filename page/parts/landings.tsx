// Shows what came of each approval, the latest first, and the fixes that were vetoed.
import type { Card } from '../../src/app/api/queries/cards.ts';
import type { LandingReport, LandingStage } from '../../src/app/api/queries/progress.ts';
import type { LandingResult } from '../../src/core/model/lifecycle.ts';
import { counted } from '../../src/core/strings.ts';
import { Diff } from './diff.tsx';
import type { Tone } from './states.tsx';
import { capitalised, Output, Problem, Sentence, visible } from './text.tsx';

export const STAGES: Record<LandingStage, string> = {
  queued: 'Waiting for the checkout',
  checking: 'Running the checks',
  applying: 'Applying the fixes',
  gating: 'Running the gates',
  restoring: 'Restoring the files',
  isolating: 'Isolating the culprits',
};

const RESULTS: Record<LandingResult, [label: string, tone: Tone]> = {
  landed: ['Landed', 'good'],
  incomplete: ['Not all landed', 'bad'],
  outdated: ['The plan had changed', 'warn'],
  cancelled: ['Cancelled', 'plain'],
};

function Trial({ trial, isRunning }: { trial: LandingReport['trials'][number]; isRunning: boolean }) {
  const { fixes, failure, milliseconds } = trial;
  const what = fixes ? counted(fixes, 'fix') : 'Without any fix';
  const took = milliseconds ? ` (${(milliseconds / 1000).toFixed(1)} s)` : '';
  if (failure)
    return (
      <li class="bad">
        <details>
          <summary>
            {what}: the <Sentence text={failure.what} />
            {took}
          </summary>
          <Output text={failure.output} />
        </details>
      </li>
    );
  if (failure === null)
    return (
      <li class="good">
        {what}: passed{took}
      </li>
    );
  return (
    <li class={isRunning ? 'busy' : 'plain'}>
      {what}: {isRunning ? 'on trial' : 'no verdict'}
    </li>
  );
}

export function Landings({ landings }: { landings: readonly LandingReport[] }) {
  return (
    <>
      {landings
        .map(({ id, plan, isOnBranch, stage, result, problems, trials }, index) => {
          const [label, tone] = result ? RESULTS[result] : [STAGES[stage ?? 'queued'], 'busy'];
          return (
            <article class="card" key={id}>
              <header>
                <h3>
                  Landing {index + 1}{' '}
                  <span class="muted">
                    of {plan}
                    {isOnBranch && ', for its branch'}
                  </span>
                </h3>
                <span class={`badge ${tone}`}>{label}</span>
              </header>
              {problems.map((problem) => (
                <Problem key={problem} text={problem} />
              ))}
              <ol class="timeline trials" aria-label="Trials">
                {trials.map((trial) => (
                  <Trial trial={trial} isRunning={!result} />
                ))}
              </ol>
            </article>
          );
        })
        .reverse()}
    </>
  );
}

/** A vetoed fix, with the words and the output of what vetoed it. */
export function Culprit({ card: { path, line, rule, reason = '', files } }: { card: Card }) {
  return (
    <article class="card">
      <header>
        <h3>
          {visible(path)}:{line}
        </h3>
        <span class="muted">{visible(rule)}</span>
      </header>
      <Diff files={files} />
      <Problem text={capitalised(reason)} />
    </article>
  );
}

export const Dependants = ({ count }: { count: number }) =>
  count > 0 ? <p class="muted">Held back with them: {counted(count, 'fix')} that cannot land alone.</p> : null;
