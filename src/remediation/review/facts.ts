import { millisecondsOf } from '../../core/duration.ts';
import type { Config } from '../../core/model/config.ts';
import type { Finding } from '../../core/model/records.ts';
import type { BranchBuild } from '../../core/model/review.ts';
import { unpackSelection } from '../../plans/selection.ts';
import type { Step } from '../step.ts';
import { keyOf } from './keys.ts';

export const pollOf = ({ poll = '5m' }: Config): number => millisecondsOf(poll);

export function findingsOf({ ledger, campaign }: Step, numbers: Iterable<number>): Finding[] {
  return Array.from(ledger.findings.numbered(campaign.id, numbers).values(), ({ finding }) => finding);
}

export function findingKeys(step: Step, numbers: Iterable<number>): { n: number; key: string }[] {
  return findingsOf(step, numbers).map((finding) => ({ n: finding.n, key: keyOf(finding) }));
}

export function fixesBuilt({ ledger }: Step, { planDigest, selection }: BranchBuild): ReadonlySet<number> {
  return unpackSelection(ledger.plans.fixes(planDigest), selection);
}
