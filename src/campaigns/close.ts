// Ends a campaign: done, cancelled or halted.
import { StepError } from '../core/index.ts';
import { readyFixes } from '../plans/selection.ts';
import { stateChangesOf } from '../plans/skipped.ts';
import { abandonLanding } from '../remediation/apply/conclude.ts';
import { removeWorktree } from '../remediation/review/worktree.ts';
import { unfinishedPlans } from '../remediation/state.ts';
import { lastFailure, record, type Step } from '../remediation/step.ts';
import { emptyQueue } from './shares/queue.ts';

const ENDINGS = { done: 'is done', halted: 'halted', cancelled: 'was cancelled' };

/** Takes no approval from now on. Returns the plans whose workflows must stop before the campaign closes. */
export function stopCampaign({ ledger, campaign }: Step, isCancelled: boolean): string[] {
  if (campaign.end) return [];
  if (!campaign.stopping) ledger.campaigns.update(campaign.id, { stopping: isCancelled ? 'cancelled' : 'halted' });
  return unfinishedPlans(ledger, campaign.id);
}

/** Whatever a terminated workflow has left half written is taken back first. */
export async function closeCampaign(step: Step): Promise<void> {
  const { ledger, campaign, plugin } = step;
  const { id } = campaign;
  const end = campaign.stopping ?? 'done';
  const isOpen = !campaign.intake || unfinishedPlans(ledger, id).length || ledger.queues.get(id)?.waiting;
  // A workflow's word is not authority: a campaign is done only when the ledger has nothing open.
  if (end === 'done' && !campaign.end && isOpen) throw new StepError('The campaign still has open plans');
  for (const landing of ledger.landings.unfinished(id))
    await abandonLanding({ ...step, plan: landing.plan }, landing.id, end === 'cancelled' ? end : 'interrupted');
  await removeWorktree(step);

  ledger.transaction(() => {
    const problems = { done: undefined, halted: lastFailure(step), cancelled: plugin.problemOnCancel?.(step) };
    if (!ledger.campaigns.end(id, end, problems[end])) return;
    ledger.campaigns.update(id, { isVerifying: !!campaign.intake && !!plugin.detectors });
    const reason = `the campaign ${ENDINGS[end]}`;
    emptyQueue(step, reason);
    const open = ledger.plans.heads(id).filter(({ phase }) => phase !== 'closed');
    const left = open.flatMap(({ digest }) => [...readyFixes(ledger.plans.fixes(digest))]);
    for (const { name } of open) ledger.plans.updateHead(name, { phase: 'closed', problem: null });
    const stateChanges = stateChangesOf(left.map((n) => ({ n, outcome: 'deferred', reason })));
    record(step, { type: end, summary: `The campaign ${ENDINGS[end]}`, stateChanges });
  });
}
