import { ActivityFailure, CancellationScope, continueAsNew, isCancellation, workflowInfo } from '@temporalio/workflow';
import type { LandingRef, PlanRef } from '../activities/step.js';
import type { CampaignInput } from '../src/contracts/temporal.js';
import { Inbox } from './signals.js';
import { step } from './steps.js';
import { label } from './visibility.js';

export interface RemediationInput extends CampaignInput, PlanRef {
  /** Signals that the previous run had not dealt with. */
  signals?: unknown[];
}

async function validate(plan: PlanRef): Promise<void> {
  await step('Validate the evidence').validateEvidence(plan);
  await step('Check the regions').checkRegions(plan);
}

/** Returns the token that now waits for a decision, or null when nothing is left. */
async function offer(plan: PlanRef): Promise<string | null> {
  await validate(plan);
  return step('Run the built-in checks').runBuiltInChecks(plan);
}

async function compensate(landing: LandingRef, cancelled: boolean): Promise<void> {
  await CancellationScope.nonCancellable(async () => {
    await step('Restore the original files').rollBack(landing);
    await step('Release the checkout').abandonLanding({ ...landing, cancelled });
  });
}

/** Writes and gates one selection after another, until one is to stay or none is left. */
async function runTrials(landing: LandingRef): Promise<void> {
  for (let number = 0; ; number++) {
    const trial = { ...landing, trial: number };
    if (!(await step('Journal and stage the files').stageFiles(trial))) return;
    await step('Put the files in place').commitFiles(trial);
    if (await step('Run the gates').runGates(trial)) return;
    await step('Restore the original files').rollBack(trial);
  }
}

async function land(landing: LandingRef): Promise<void> {
  try {
    await step('Take the lease on the checkout').claimCheckout(landing);
    await validate({ plan: landing.plan });
    if (await step('Check the approved fixes').runCommandChecks(landing)) await runTrials(landing);
    await step('Record what landed').concludeLanding(landing);
  } catch (error) {
    if (!isCancellation(error) && !(error instanceof ActivityFailure)) throw error;
    await compensate(landing, isCancellation(error));
    if (isCancellation(error)) throw error;
  }
}

/** The life of one plan: offer it, wait for signed decisions, land what is approved, and offer the rest. */
export async function remediation(input: RemediationInput): Promise<void> {
  const plan = { plan: input.plan };
  const inbox = new Inbox(input.signals);
  label(input, { campaign: input.campaign, plan: input.plan, phase: 'planning' });

  // A run that was terminated, or lost with Temporal's database, may have left a journal open.
  const interrupted = await step('Look for an interrupted landing').findInterruptedLanding(plan);
  if (interrupted) await compensate({ ...plan, landing: interrupted }, false);

  let token = await offer(plan);
  while (token) {
    if (workflowInfo().continueAsNewSuggested && inbox.batch().length === inbox.signals.length) {
      // Nothing is awaited between reading the inbox and this call, so no signal is left behind.
      await continueAsNew<typeof remediation>({ ...input, signals: inbox.signals });
    }
    label(input, { phase: 'waiting' });
    await inbox.waitForAny();

    const signals = inbox.batch();
    const receipt = signals.length
      ? await step('Verify and record decisions').recordDecisions({ ...plan, signals })
      : undefined;
    inbox.drop(receipt?.handled ?? 0);
    if (receipt?.landing) {
      label(input, { phase: 'landing' });
      await land({ ...plan, landing: receipt.landing });
    }
    if (receipt?.landing || receipt?.rejected || inbox.wantsRevalidation) {
      inbox.wantsRevalidation = false;
      token = await offer(plan);
    }
  }
  label(input, { phase: 'closed' });
}
