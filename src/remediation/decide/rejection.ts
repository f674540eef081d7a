// Records rejections and withdrawals.
import { z } from 'zod';
import type { RejectionV1, Suppression, WithdrawalV1 } from '../../core/index.ts';
import { counted, InputError, numbersOf } from '../../core/index.ts';
import { keyOfSuppression, SubjectSchema, SuppressionNameSchema } from '../../core/model/suppression.ts';
import { stateChangesOf } from '../../plans/skipped.ts';
import { SuppressionSet, suppressedFixes } from '../../plans/suppression.ts';
import type { Authenticated } from '../../platform/identity/authenticate.ts';
import type { Ledger } from '../../platform/ledger/ledger.ts';
import { record, type Step } from '../step.ts';
import { addSuppressions } from './suppress.ts';

type Rejection = Authenticated<RejectionV1>;
type Context = Pick<Step, 'ledger' | 'campaign' | 'plan'>;

/** The list that a statement names by its digest. */
export function listOf<T>(ledger: Ledger, { targetsDigest }: { targetsDigest: string }, schema: z.ZodType<T>): T[] {
  const text = ledger.blobs.find(targetsDigest)?.toString();
  const list = text?.startsWith('[') && z.array(schema).safeParse(JSON.parse(text)).data;
  if (!list) throw new InputError('the list of what it names is missing');
  return list;
}

/** False if the ledger has it already. */
export function storeDecision(ledger: Ledger, repository: string, decision: Authenticated): boolean {
  const { type, by } = decision.content;
  return ledger.decisions.add({ ...decision, type, repository, planDigest: null, by });
}

/** Stores a rejection and returns the suppressions that follow from it; none if it was stored before. */
export function storeRejection(ledger: Ledger, repository: string, rejection: Rejection): Suppression[] {
  if (!storeDecision(ledger, repository, rejection)) return [];
  const { by, at, reason } = rejection.content;
  const suppressions = listOf(ledger, rejection.content, SubjectSchema).map(
    (subject): Suppression => ({ ...subject, outcome: 'rejected', decision: rejection.id, by, at, reason }),
  );
  for (const outline of new Set(suppressions.flatMap(({ spots }) => spots.map((spot) => spot.outline))))
    if (!ledger.blobs.find(outline)) throw new InputError('the outline of a file that it names is missing');
  return suppressions;
}

/** Stores a withdrawal and removes the suppressions that it names. False if it was stored before. */
export function storeWithdrawal(ledger: Ledger, repository: string, withdrawal: Authenticated<WithdrawalV1>): boolean {
  return ledger.transaction(() => {
    if (!storeDecision(ledger, repository, withdrawal)) return false;
    const keys = new Set(listOf(ledger, withdrawal.content, SuppressionNameSchema).map(keyOfSuppression));
    ledger.suppressions.remove(repository, (suppression) => keys.has(keyOfSuppression(suppression)));
    return true;
  });
}

/** Records a rejection of a campaign's findings, once. It then holds in every campaign of the repository. */
export function recordRejection(context: Context, rejection: Authenticated<RejectionV1>): void {
  const { ledger, campaign } = context;
  const { id, repository } = campaign;
  ledger.transaction(() => {
    const suppressions = storeRejection(ledger, repository, rejection);
    if (!suppressions.length) return;
    const suppressionSet = new SuppressionSet(ledger, repository);
    addSuppressions(context, suppressionSet, suppressions);
    suppressionSet.save();

    // Findings in an open plan leave it through that plan's workflow. The others are marked here.
    const open = ledger.plans.heads(id).filter(({ phase }) => phase !== 'closed');
    const planned = new Set(open.flatMap(({ digest }) => numbersOf(ledger.plans.fixes(digest))));
    const states = ledger.events.findingStates(id);
    const held = suppressedFixes(ledger, campaign, (n) => !planned.has(n) && states.statusOf(n) === 'proposed');
    const { by, reason } = rejection.content;
    const noun = suppressions.every(({ kind }) => kind === 'remediation') ? 'correction' : 'finding';
    record(context, {
      type: 'rejected',
      summary: `${by} rejected ${counted(suppressions.length, noun)} (${reason})`,
      data: { decision: rejection.id },
      stateChanges: stateChangesOf(held.filter(({ outcome }) => outcome === 'rejected')),
    });
  });
}
