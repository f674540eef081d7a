// Opens a campaign's plans: its one plan, or as many shares from its queue as there is room for.
import { refreshKnown } from '../remediation/review/known.ts';
import { unfinishedPlans } from '../remediation/state.ts';
import { optionsOf, record, type Step } from '../remediation/step.ts';
import { hasNotices } from '../remediation/webhook.ts';
import { ShareOpener } from './shares/opener.ts';

export interface OpenPlans {
  /** The plans that need a workflow. */
  plans: string[];
  /** In how many milliseconds the pace, or a review of another campaign, may let a queued share in. */
  nextOpeningIn?: number;
  hasNotices: boolean;
}

/** @param paused a pause or a resume that was signalled since the last call */
export async function openPlans(step: Step, paused?: boolean): Promise<OpenPlans> {
  const { ledger, campaign } = step;
  const { id } = campaign;
  if (campaign.end || campaign.stopping) return { plans: [], hasNotices: false };
  if (paused !== undefined && paused !== campaign.isPaused) {
    ledger.campaigns.update(id, { isPaused: paused });
    record(step, { type: paused ? 'paused' : 'resumed', summary: `The campaign was ${paused ? 'paused' : 'resumed'}` });
  }
  const queue = ledger.queues.get(id);
  let nextOpeningIn: number | undefined;
  if (queue) {
    if (optionsOf(step).review && (queue.waiting || queue.finished === undefined)) await refreshKnown(step);
    // A large plan is loaded before the transaction, so that other campaigns can write meanwhile.
    ledger.plans.load(queue.whole);
    nextOpeningIn = ledger.transaction(() => new ShareOpener(step).open());
  }
  return { plans: unfinishedPlans(ledger, id), nextOpeningIn, hasNotices: hasNotices(step) };
}
