import { required } from '../../core/collections.ts';
import type { Finding, SkippedFix } from '../../core/model/records.ts';
import { some } from '../../core/words.ts';
import type { ScanState } from './scan-state.ts';

/**
 * Withdraws the fixes in a file that led nowhere, and returns the setback of the next ones.
 * @param next the findings whose fixes would go on
 * @param start the round whose version they would come back to; none when they only never end
 */
export function breakCircle(
  book: ScanState,
  path: string,
  next: readonly Finding[],
  start?: number,
): Omit<SkippedFix, 'n'> {
  const made = book.history.fixesIn(path).map((n) => required(book.cases[n], 'A case'));
  const ruleOf = (n: number): string | undefined => book.cases[n]?.latest.finding.rule;
  const since = start ?? made.at(-1)?.fix?.round ?? 0;
  const recent = made.filter(({ fix }) => (fix?.round ?? 0) >= since).map(({ n }) => n);
  const rules = new Set([...recent.map((n) => ruleOf(n) ?? ''), ...next.map(({ rule }) => rule)]);
  const circle = new Set(recent);
  // They may have gone back and forth already while other fixes still changed the file.
  for (const n of circle)
    for (const need of book.cases[n]?.fix?.needs ?? []) if (rules.has(ruleOf(need) ?? '')) circle.add(need);
  const names = some([...rules]);
  const reason =
    start === undefined
      ? `the fixes of ${names} do not come to an end`
      : `the fixes of ${names} undo each other in a cycle`;
  for (const n of circle) book.withdrawn.push({ n, outcome: 'deferred', reason });
  return { outcome: 'deferred', reason };
}
