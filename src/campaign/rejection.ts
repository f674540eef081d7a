import type { RejectionV1 } from '../contracts/decision.js';
import { InputError } from '../contracts/errors.js';
import { counted } from '../contracts/words.js';
import type { Authenticated } from '../identity/authenticate.js';
import type { Mark } from '../ledger/marks.js';
import { movementsOf } from '../planning/setbacks.js';
import { suppressedFixes } from '../planning/suppression.js';
import { record, type Step } from './step.js';

/** One thing that a rejection names. The list is stored under the digest that was signed. */
export interface RejectionTarget extends Pick<Mark, 'path' | 'target' | 'kind'> {
  evidenceHash: string;
}

type Context = Pick<Step, 'ledger' | 'campaign' | 'plan'>;

/** Findings in an open plan leave it through that plan's workflow. The others are marked here. */
function markUnplanned(context: Context, summary: string, decision: string): void {
  const { ledger, campaign } = context;
  const open = ledger.plans.heads(campaign.id).filter(({ phase }) => phase !== 'closed');
  const planned = new Set(open.flatMap(({ digest }) => ledger.plans.fixes(digest).map(({ n }) => n)));
  const standings = ledger.events.standings(campaign.id);
  const rejected = suppressedFixes(ledger, campaign, (n) => !planned.has(n) && standings.statusOf(n) === 'proposed');
  record(context, { type: 'rejected', summary, data: { decision }, movements: movementsOf(rejected) });
}

/** Records a rejection, once. It then holds in every campaign of the repository. */
export function recordRejection(context: Context, rejection: Authenticated<RejectionV1>): void {
  const { ledger } = context;
  const { repository, by, reason, targetsDigest } = rejection.content;
  if (!ledger.blobs.find(targetsDigest)) throw new InputError('the ledger does not hold the list of what it rejects');
  ledger.transaction(() => {
    if (!ledger.decisions.add({ ...rejection, type: 'rejection', repository, planDigest: null, by })) return;
    const targets = ledger.blobs.getJson<RejectionTarget[]>(targetsDigest);
    for (const { path, target, kind } of targets)
      ledger.marks.set(repository, { path, target, kind, decision: rejection.id, by, reason });
    const noun = targets.every(({ kind }) => kind === 'remediation') ? 'correction' : 'finding';
    markUnplanned(context, `${by} rejected ${counted(targets.length, noun)} (${reason})`, rejection.id);
  });
}
