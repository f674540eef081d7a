// Records why fixes leave a plan, and takes out those that depend on them.
import { type Fix, FixError, grouped, numbersOf, type SkippedFix, type StateChange } from '../core/index.ts';
import { withDependants } from './selection.ts';

/** Runs a step for one fix. After a FixError the fix is skipped, and the result is undefined. */
export function orSkip<T>(n: number, skips: SkippedFix[], step: () => T): T | undefined {
  try {
    return step();
  } catch (error) {
    if (!(error instanceof FixError)) throw error;
    skips.push({ n, outcome: error.outcome, reason: error.message });
    return undefined;
  }
}

export const skipped = (numbers: Iterable<number>, outcome: SkippedFix['outcome'], reason: string): SkippedFix[] =>
  Array.from(numbers, (n) => ({ n, outcome, reason }));

export const consequenceOf = (cause: SkippedFix['outcome']): string => `it cannot land without a fix that is ${cause}`;

/** The skipped fixes, together with those that cannot land without them. */
export function withConsequences(fixes: readonly Fix[], skips: readonly SkippedFix[]): SkippedFix[] {
  const all = new Map(skips.map((skip) => [skip.n, skip]));
  for (const [cause, causes] of Map.groupBy(skips, (skip) => skip.outcome)) {
    const outcome = cause === 'vetoed' ? cause : 'deferred';
    const reason = consequenceOf(cause);
    for (const n of withDependants(fixes, numbersOf(causes))) {
      if (!all.has(n)) all.set(n, { n, outcome, reason });
    }
  }
  return [...all.values()];
}

export function stateChangesOf(skips: readonly SkippedFix[]): StateChange[] {
  return [...Map.groupBy(skips, ({ outcome, reason }) => `${outcome} ${reason}`).values()].map((alike) => {
    const { outcome, reason } = alike[0] as SkippedFix;
    const status = outcome === 'stale' || outcome === 'rejected' ? outcome : undefined;
    return { outcome, reason, status, members: numbersOf(alike).sort((a, b) => a - b) };
  });
}

/** "2 stale", "1 rejected". */
export function describeSkips(skips: readonly SkippedFix[]): string[] {
  return Array.from(
    Map.groupBy(skips, (skip) => skip.outcome),
    ([outcome, all]) => `${grouped(all.length)} ${outcome}`,
  );
}
