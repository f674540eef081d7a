// Counts a campaign's findings for the burn-down.
import { clip, compareText, type Measure, type Outcome } from '../../core/index.ts';
import type { Campaign } from '../../platform/ledger/campaigns.ts';
import type { Ledger } from '../../platform/ledger/ledger.ts';
import { codeOwnersOf, ownerLabel } from '../shares/codeowners.ts';

// A measure passes through Temporal, so its size is bounded.
const MOST_ROWS = 500;
const NAME_LENGTH = 200;

function rowsOf(counts: Map<string, number>): Measure['rule'] {
  const rows = [...counts].sort(([a, many], [b, more]) => more - many || compareText(a, b));
  const rest = rows.splice(MOST_ROWS).reduce((sum, [, count]) => sum + count, 0);
  const named: Measure['rule'] = rows.map(([name, count]) => [clip(name, NAME_LENGTH), count]);
  return rest ? [...named, ['(others)', rest]] : named;
}

/** Counts a campaign's findings, apart from those with these outcomes. */
export function measure(ledger: Ledger, campaign: Campaign, without: readonly Outcome[] = ['rejected']): Measure {
  const states = ledger.events.findingStates(campaign.id);
  const owners = codeOwnersOf({ ledger, campaign });
  const byRule = new Map<string, number>();
  const byOwner = new Map<string, number>();
  let findings = 0;
  for (const { first, path, rules, ruleIndexes } of ledger.findings.entries(campaign.id)) {
    const owner = ownerLabel(owners?.ownersOf(path));
    ruleIndexes.forEach((index, offset) => {
      if (without.includes(states.of(first + offset).outcome)) return;
      const rule = rules[index] as string;
      findings++;
      byRule.set(rule, (byRule.get(rule) ?? 0) + 1);
      byOwner.set(owner, (byOwner.get(owner) ?? 0) + 1);
    });
  }
  return { findings, rule: rowsOf(byRule), owner: rowsOf(byOwner) };
}
