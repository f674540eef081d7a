// The life of one plan: offer it, wait for signed decisions, land what is approved, and offer the rest.
import { CancellationScope, getExternalWorkflowHandle, isCancellation } from '@temporalio/workflow';
import { campaignWorkflowId, type PlanRef, type RemediationInput } from '../src/core/model/temporal.ts';
import { Inbox } from './inbox.ts';
import { compensate, land, offer } from './landing.ts';
import { acquireLock } from './lock.ts';
import { isDelivered, planEndedSignal, setSearchAttributes } from './messages.ts';
import { review } from './review.ts';
import { cleanUpStep, lookUp, succeeds } from './steps.ts';
import { notify } from './webhook.ts';

/** Lands approvals in the checkout, until nothing is left or an approval sends the plan to a branch. */
async function landInCheckout(input: RemediationInput, plan: PlanRef, inbox: Inbox, checkout: string): Promise<void> {
  let isOpen = !!(await offer(plan));
  while (isOpen) {
    setSearchAttributes(input, { phase: 'waiting' });
    await inbox.wait();
    const { landing, hasRejection, isOnBranch, isAsked } = await inbox.take();
    if (isOnBranch) return review(input, plan, inbox);
    if (landing) {
      setSearchAttributes(input, { phase: 'landing' });
      await using _lock = await acquireLock(`checkout/${checkout}`);
      isOpen = await land({ ...plan, landing });
    }
    if (isOpen && (landing || hasRejection || isAsked)) isOpen = !!(await offer(plan));
  }
}

/** Goes on from where the ledger says that the plan stands. */
async function resume(input: RemediationInput, plan: PlanRef, inbox: Inbox): Promise<void> {
  const { state, interrupted, checkout } = await lookUp('Find where the plan stands').resumePlan(plan);
  // A run that was terminated, or lost with Temporal's database, may have left a journal open.
  if (interrupted) await compensate({ ...plan, landing: interrupted }, 'interrupted');
  if (state === 'in-checkout') await landInCheckout(input, plan, inbox, checkout);
  if (state === 'in-review') await review(input, plan, inbox);
  await inbox.drain();
}

/** Waits until someone resumes the plan. One that is on a branch also resumes by itself, at its next poll. */
async function park(input: RemediationInput, plan: PlanRef, inbox: Inbox): Promise<void> {
  setSearchAttributes(input, { phase: 'parked' });
  const review = await cleanUpStep('Park the plan').parkPlan(plan);
  if (review?.hasNotices) await notify(plan);
  if (review?.isOnce) await cleanUpStep('Leave the review to the next run').leaveToNextRun(plan);
  else await inbox.waitParked(review && { name: 'Try the review again', milliseconds: review.poll });
}

async function end(input: RemediationInput, inbox: Inbox): Promise<void> {
  setSearchAttributes(input, { phase: 'closed' });
  const campaign = getExternalWorkflowHandle(campaignWorkflowId(input.campaign));
  await Promise.all([isDelivered(campaign.signal(planEndedSignal, input.plan)), inbox.close()]);
}

export async function remediation(input: RemediationInput): Promise<void> {
  const plan = { campaign: input.campaign, plan: input.plan };
  const inbox = new Inbox(input);
  try {
    for (;;) {
      setSearchAttributes(input, { ...plan, phase: 'planning' });
      if (await succeeds(resume(input, plan, inbox))) break;
      await park(input, plan, inbox);
    }
  } catch (error) {
    if (isCancellation(error)) await CancellationScope.nonCancellable(() => end(input, inbox));
    throw error;
  }
  await CancellationScope.nonCancellable(() => end(input, inbox));
}
