import { ActivityFailure, CancellationScope, isCancellation } from '@temporalio/workflow';
import type { LandingRef, PlanRef } from '../activities/step.ts';
import { step } from './steps.ts';

async function validate(plan: PlanRef): Promise<void> {
  await step('Validate the evidence').validateEvidence(plan);
  await step('Check the regions').checkRegions(plan);
}

/** Returns the token that now waits for a decision, or null when nothing is left. */
export async function offer(plan: PlanRef): Promise<string | null> {
  await validate(plan);
  return step('Run the built-in checks').runBuiltInChecks(plan);
}

export async function compensate(landing: LandingRef, cancelled: boolean): Promise<void> {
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

export async function land(landing: LandingRef): Promise<void> {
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
