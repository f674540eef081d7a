// Turns the result of a search into a reason for each fix that did not pass.
import { counted, type Fix, numbersOf, type SkippedFix, some } from '../../core/index.ts';
import { pathsOf } from '../render.ts';
import type { Judgement } from './bisect.ts';

/** A failure in words: "the gate `npm test` exited 1", and what it printed. */
export type Explanation = { summary: string; output?: string };

/** What a finished search means for the fixes that did not pass. Their dependants are left to `withConsequences`. */
export function skipsOf<Failure>(
  fixes: readonly Fix[],
  triedFixes: readonly Fix[],
  { convictions, undecided, passed }: Extract<Judgement<Failure>, { kind: 'judged' }>,
  describe: (failure: Failure) => Explanation,
): SkippedFix[] {
  const tried = new Set(numbersOf(triedFixes));
  const cutShort = new Set(fixes.flatMap(({ n, needs = [] }) => (tried.has(n) ? [] : needs)));
  const vetoes = convictions.flatMap(({ unit, partners, failure }) => {
    const { summary, output } = describe(failure);
    const wanted = new Set(partners);
    const files = [...new Set(fixes.filter(({ n }) => wanted.has(n)).flatMap(pathsOf))];
    const subject = unit.length > 1 ? `its group of ${counted(unit.length, 'fix')}` : 'this fix';
    const others = partners.length ? ` and ${counted(partners.length, 'other')} in ${some(files)}` : '';
    const reason = `with ${subject}${others}, ${summary}${output ? `\n${output}` : ''}`;
    // A combination's fault is gone without its partners, and a later fix that was left out might have mended this one.
    const isProven = partners.every((n) => passed.has(n)) && !unit.some((n) => cutShort.has(n));
    const culprit = isProven || undefined;
    return unit.map((n): SkippedFix => ({ n, outcome: 'vetoed', reason, culprit }));
  });
  const reason = 'the search for culprits ran out of budget before this fix was verified';
  return [...vetoes, ...[...undecided].map((n): SkippedFix => ({ n, outcome: 'deferred', reason }))];
}
