// Shows what the verification claims, the questions that each claim was put to, and what it could not establish.
import type { Claim, Verification } from '../../src/core/model/verification.ts';
import { counted } from '../../src/core/strings.ts';
import type { Tone } from './states.tsx';
import { Sentence } from './text.tsx';

const TONES: Record<Claim['standing'], Tone> = { holds: 'good', narrowed: 'warn', refuted: 'bad', void: 'plain' };

export function Claims({ claims, questions, limits, stopped }: Verification) {
  return (
    <section aria-label="Verification">
      <h2>Verification</h2>
      {claims.map(({ id, standing, statement }) => {
        const asked = questions.filter(({ claim }) => claim === id);
        return (
          <article class="card" key={id}>
            <p>
              <span class={`badge ${TONES[standing]}`}>{standing}</span> <Sentence text={statement} />
            </p>
            {asked.length > 0 && (
              <details>
                <summary class="muted">{counted(asked.length, 'question')} asked</summary>
                <ul>
                  {asked.map((question) => (
                    <li key={question.id}>
                      <Sentence text={question.asks} />
                      <p class="muted">
                        {question.disposition}: <Sentence text={question.basis} />
                      </p>
                    </li>
                  ))}
                </ul>
              </details>
            )}
          </article>
        );
      })}
      {limits.map(({ scope, reason }) => (
        <p class="caution">
          <Sentence text={`Not established for ${scope}${reason ? `: ${reason}` : ''}`} />
        </p>
      ))}
      <p class="muted">
        <Sentence text={stopped} />
      </p>
    </section>
  );
}
