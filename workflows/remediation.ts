import { continueAsNew, workflowInfo } from '@temporalio/workflow';
import type { PlanRef } from '../activities/step.ts';
import type { CampaignInput } from '../src/core/model/temporal.ts';
import { compensate, land, offer } from './landing.ts';
import { review } from './review.ts';
import { Inbox } from './signals.ts';
import { step } from './steps.ts';
import { label } from './visibility.ts';

export interface RemediationInput extends CampaignInput, PlanRef {
  /** Signals that the previous run had not dealt with. */
  signals?: unknown[];
}

/** The life of one plan: offer it, wait for signed decisions, land what is approved, and offer the rest. */
export async function remediation(input: RemediationInput): Promise<void> {
  const plan = { plan: input.plan };
  const inbox = new Inbox(input.signals);
  label(input, { campaign: input.campaign, plan: input.plan, phase: 'planning' });

  // A run that was terminated, or lost with Temporal's database, may have left a journal open.
  const { interrupted, isReviewed } = await step('Find where the plan stands').resumePlan(plan);
  if (interrupted) await compensate({ ...plan, landing: interrupted }, false);

  const renew = async (): Promise<void> => {
    if (!workflowInfo().continueAsNewSuggested || inbox.batch().length < inbox.signals.length) return;
    // Nothing is awaited between reading the inbox and this call, so no signal is left behind.
    await continueAsNew<typeof remediation>({ ...input, signals: inbox.signals });
  };

  let isOnBranch = isReviewed;
  let token = isOnBranch ? null : await offer(plan);
  while (token) {
    await renew();
    label(input, { phase: 'waiting' });
    await inbox.waitForAny();

    const signals = inbox.batch();
    const receipt = signals.length
      ? await step('Verify and record decisions').recordDecisions({ ...plan, signals })
      : undefined;
    inbox.drop(receipt?.handled ?? 0);
    isOnBranch = !!receipt?.isReviewed;
    if (isOnBranch) break;
    if (receipt?.landing) {
      label(input, { phase: 'landing' });
      await land({ ...plan, landing: receipt.landing });
    }
    // Whoever asked for a revalidation expects the decisions sent before it to have been acted on.
    const isAsked = inbox.wantsRevalidation && !inbox.signals.length;
    if (isAsked) inbox.wantsRevalidation = false;
    if (receipt?.landing || receipt?.rejected || isAsked) token = await offer(plan);
  }
  if (isOnBranch) {
    label(input, { phase: 'in-review' });
    await review(plan, inbox, renew);
  }
  label(input, { phase: 'closed' });
}
