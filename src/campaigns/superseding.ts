import { counted, type StateChange } from '../core/index.ts';
import type { FileEntry } from '../platform/ledger/findings.ts';
import type { Step } from '../remediation/step.ts';

function* subjectsIn(entries: readonly FileEntry[]): Generator<[n: number, subject: string]> {
  for (const { first, path, rules, ruleIndexes } of entries)
    for (const [index, rule] of ruleIndexes.entries()) yield [first + index, `${path}\0${rules[rule]}`];
}

/** A fresh finding of the same rule in the same file takes the place of an earlier campaign's stale remediation. */
export function supersedeStale({ ledger, campaign }: Pick<Step, 'ledger' | 'campaign'>): void {
  const earlier = ledger.events.campaignsWithStaleFixes(campaign.root, campaign.id);
  if (!earlier.length) return;
  const own = ledger.events.findingStates(campaign.id);
  const fresh = new Set<string>();
  for (const [n, subject] of subjectsIn(ledger.findings.entries(campaign.id)))
    if (own.statusOf(n) !== 'stale') fresh.add(subject);
  for (const id of earlier) {
    const states = ledger.events.findingStates(id);
    const members = [...subjectsIn(ledger.findings.entries(id))].flatMap(([n, subject]) =>
      states.statusOf(n) === 'stale' && fresh.has(subject) ? [n] : [],
    );
    if (!members.length) continue;
    const summary = `Campaign ${campaign.id} superseded ${counted(members.length, 'stale fix')}`;
    const stateChanges: StateChange[] = [{ members, status: 'superseded' }];
    ledger.events.record(id, undefined, { type: 'superseded', summary, data: { by: campaign.id }, stateChanges });
  }
}
