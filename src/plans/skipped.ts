import { FixError } from '../core/errors.ts';
import type { Fix, Movement, Setback } from '../core/model/records.ts';
import { grouped } from '../core/words.ts';
import { withDependants } from './selection.ts';

/** Runs a step for one fix. A FixError becomes its setback, and the result undefined. */
export function orSetback<T>(n: number, setbacks: Setback[], step: () => T): T | undefined {
  try {
    return step();
  } catch (error) {
    if (!(error instanceof FixError)) throw error;
    setbacks.push({ n, outcome: error.outcome, reason: error.message });
    return undefined;
  }
}

export const consequenceOf = (cause: Setback['outcome']): string => `it cannot land without a fix that is ${cause}`;

/** The setbacks, and one for each fix that cannot land without those fixes. */
export function withConsequences(fixes: readonly Fix[], setbacks: readonly Setback[]): Setback[] {
  const all = new Map(setbacks.map((setback) => [setback.n, setback]));
  for (const [cause, causes] of Map.groupBy(setbacks, (setback) => setback.outcome)) {
    const outcome = cause === 'vetoed' ? cause : 'deferred';
    const reason = consequenceOf(cause);
    for (const n of withDependants(
      fixes,
      causes.map((setback) => setback.n),
    )) {
      if (!all.has(n)) all.set(n, { n, outcome, reason });
    }
  }
  return [...all.values()];
}

export function movementsOf(setbacks: readonly Setback[]): Movement[] {
  return [...Map.groupBy(setbacks, ({ outcome, reason }) => `${outcome} ${reason}`).values()].map((alike) => {
    const { outcome, reason } = alike[0] as Setback;
    const status = outcome === 'stale' || outcome === 'rejected' ? outcome : undefined;
    return { outcome, reason, status, members: alike.map(({ n }) => n).sort((a, b) => a - b) };
  });
}

/** "2 stale", "1 rejected". */
export function describeSetbacks(setbacks: readonly Setback[]): string[] {
  return [...Map.groupBy(setbacks, (setback) => setback.outcome)].map(
    ([outcome, alike]) => `${grouped(alike.length)} ${outcome}`,
  );
}
