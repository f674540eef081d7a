import type { CampaignEnd } from '../core/model/lifecycle.ts';
import type { Queue } from '../core/model/review.ts';
import { DUE_VERIFICATIONS } from '../core/model/verification.ts';
import { readyFixes } from '../plans/selection.ts';
import { movementsOf } from '../plans/skipped.ts';
import { abandonLanding } from '../remediation/apply/conclude.ts';
import { removeWorktree } from '../remediation/review/worktree.ts';
import { unfinishedPlans } from '../remediation/state.ts';
import { record, type Step, StepError } from '../remediation/step.ts';
import { emptyQueue } from './shares/queue.ts';
import { verifyCampaign } from './verify/due.ts';
import { deliverNotices } from './webhook.ts';

const SUMMARIES = {
  done: 'The campaign is done',
  halted: 'The campaign halted',
  cancelled: 'The campaign was cancelled',
};

export type Ending = Exclude<CampaignEnd, 'invalid'>;

/**
 * Ends a campaign and then verifies its claims, so that an approver need not wait for that. Whatever is still being
 * written is taken back first.
 */
export async function closeCampaign(step: Step, end: Ending): Promise<void> {
  const { ledger, campaign } = step;
  if (!Object.hasOwn(SUMMARIES, end)) throw new StepError('A campaign cannot end in that way');
  for (const landing of ledger.landings.unfinished(campaign.id))
    await abandonLanding({ ...step, plan: landing.plan }, landing.id, end === 'cancelled');
  const isWaiting =
    unfinishedPlans(ledger, campaign.id).length || ledger.memos.get<Queue>('queue', campaign.id)?.waiting;
  // A workflow's word is not authority: a campaign is done only when the ledger has nothing open.
  if (end === 'done' && !campaign.end && (isWaiting || !campaign.intake)) return;
  await removeWorktree(step);
  ledger.transaction(() => {
    const open = ledger.plans.heads(campaign.id).filter(({ phase }) => phase !== 'closed');
    const failure = ledger.events.after(campaign.id).findLast(({ type }) => type === 'step-failed');
    const halt = end === 'halted' ? (failure?.summary ?? 'A workflow failed; see `remedy history`') : undefined;
    const isUnagreed = end === 'cancelled' && campaign.request.sdd && !ledger.landings.ofCampaign(campaign.id).length;
    const problem = isUnagreed ? 'H_NO_AGREE: the plan was not agreed to' : halt;
    if (!ledger.campaigns.end(campaign.id, end, problem)) return;
    // An undo brings findings back, so it claims nothing.
    if (campaign.intake && !campaign.request.undo) ledger.memos.set(DUE_VERIFICATIONS, campaign.id, campaign.id);
    const reason = `the campaign ${end === 'halted' ? 'halted' : 'was cancelled'}`;
    emptyQueue(step, reason);
    const left = open.flatMap(({ digest }) => [...readyFixes(ledger.plans.fixes(digest))]);
    for (const { name } of open) ledger.plans.updateHead(name, { phase: 'closed' });
    record(step, {
      type: end,
      summary: SUMMARIES[end],
      movements: movementsOf(left.map((n) => ({ n, outcome: 'deferred', reason }))),
    });
  });
  await verifyCampaign(step);
  await deliverNotices(step);
}
