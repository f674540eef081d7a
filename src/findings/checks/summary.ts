import { type CheckSummary, findingText } from '../../core/index.ts';
import type { Ledger } from '../../platform/ledger/ledger.ts';
import { BUILT_IN } from './built-in.ts';
import type { CheckResult } from './examiner.ts';
import { shown } from './failure.ts';

const LISTED = 200;

/** Keeps what the checks found beside a plan's vetoes, for its summary. */
export function recordResults(ledger: Ledger, plan: string, results: readonly CheckResult[]): void {
  const summaries = results.map(({ by, delta }): CheckSummary => {
    const resolved = delta.resolved.map(shown);
    const isCut = resolved.length > LISTED;
    return {
      plan,
      check: by,
      introducedCount: delta.introduced.length,
      introduced: delta.introduced.slice(0, LISTED).map(shown),
      legacyCount: delta.legacy.length,
      resolvedCount: resolved.length,
      resolved: resolved.slice(0, LISTED),
      listing: isCut ? ledger.blobs.put(Buffer.from(`${resolved.map(findingText).join('\n')}\n`)) : undefined,
    };
  });
  const kept = summaries.filter(({ check, legacyCount }) => check !== BUILT_IN || legacyCount > 0);
  ledger.checkSummaries.set(plan, kept);
}
