// A plan or a campaign whose step keeps failing is parked: it waits, with its cause, until someone resumes it.
import { sha256 } from '../core/index.ts';
import { markWaiting, type ReviewWait } from './review/actions.ts';
import { setProblem } from './review/lifecycle.ts';
import { checkoutOf } from './review/place.ts';
import { lastFailure, record, type Step } from './step.ts';

/** Where a plan stands when its workflow starts, or is resumed. */
export interface PlanStart {
  state: 'closed' | 'in-checkout' | 'in-review';
  /** A landing that an earlier run left unfinished. It may have a journal open. */
  interrupted?: string;
  /** Stands for the checkout in the name of its lock. */
  checkout: string;
}

export function resumePlan({ ledger, campaign }: Step, name: string): PlanStart {
  const head = ledger.plans.head(name);
  const review = ledger.reviews.find(name);
  if (head.problem) ledger.plans.updateHead(name, { problem: null });
  if (review?.hasFailed) ledger.reviews.update(name, { problem: undefined, hasFailed: false });
  const interrupted = ledger.landings.unfinishedOf(campaign.id, name)?.id;
  const isClosed = campaign.end || campaign.stopping || (review ? review.end : head.phase === 'closed');
  // Two workers of one cluster can each have a checkout at the same path.
  const checkout = sha256(`${ledger.engine.get('task-queue')} ${checkoutOf(campaign)}`).slice(0, 16);
  if (isClosed) return { state: 'closed', interrupted, checkout };
  return { state: review ? 'in-review' : 'in-checkout', interrupted, checkout };
}

/** A review shows the cause as its own problem. Returns how it waits, for a plan that has one. */
export function parkPlan(step: Step, name: string): ReviewWait | undefined {
  const cause = lastFailure(step);
  return step.ledger.transaction(() => {
    if (step.ledger.reviews.find(name)) {
      setProblem(step, name, cause, true);
      return markWaiting(step, name);
    }
    step.ledger.plans.updateHead(name, { problem: cause });
    record(step, { type: 'parked', summary: `${name} is parked until \`remedy wait\` resumes it` });
    return undefined;
  });
}

export function parkCampaign(step: Step): void {
  const { ledger, campaign } = step;
  if (campaign.end) return;
  ledger.campaigns.update(campaign.id, { problem: lastFailure(step) });
  record(step, { type: 'parked', summary: `${campaign.id} is parked until \`remedy wait\` resumes it` });
}

export function resumeCampaign({ ledger, campaign }: Step): void {
  if (!campaign.end && campaign.problem) ledger.campaigns.update(campaign.id, { problem: null });
}
