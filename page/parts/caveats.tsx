// Shows what went wrong, what a reviewer should know, and what was not analysed.
import type { CampaignSummary } from '../../src/app/api/queries/status.ts';
import { counted, grouped } from '../../src/core/strings.ts';
import { Problem, Sentence } from './text.tsx';

const SHOWN_GAPS = 200;

export function Caveats(props: { summary: Pick<CampaignSummary, 'problems' | 'notes' | 'coverage' | 'checks'> }) {
  const { problems, notes, coverage, checks } = props.summary;
  const gaps = coverage.filter(({ status }) => status === 'partial' || status === 'not-analyzed');
  return (
    <>
      {problems.length + notes.length > 0 && (
        <section>
          <h2>Worth knowing</h2>
          {[...problems, ...notes].map((text) => (
            <Problem key={text} text={text} />
          ))}
        </section>
      )}
      {checks.length > 0 && (
        <section>
          <h2>Checks</h2>
          {checks.map(({ check, legacyCount, resolvedCount }) => (
            <Problem
              text={`The ${check}: ${grouped(resolvedCount)} resolved, ${counted(legacyCount, 'legacy finding')}`}
            />
          ))}
        </section>
      )}
      {gaps.length > 0 && (
        <section>
          <h2>Not fully analysed</h2>
          <ul>
            {gaps.slice(0, SHOWN_GAPS).map(({ analyzer, scope, reason }) => (
              <li>
                <Sentence text={`${scope}, by ${analyzer}${reason ? `: ${reason}` : ''}`} />
              </li>
            ))}
            {gaps.length > SHOWN_GAPS && <li>and {grouped(gaps.length - SHOWN_GAPS)} more</li>}
          </ul>
        </section>
      )}
    </>
  );
}
