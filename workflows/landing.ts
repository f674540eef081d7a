// The saga of one approval: validate, check, write and gate, and roll back if any of that fails.
import { CancellationScope, isCancellation } from '@temporalio/workflow';
import type { Abandonment, LandingRef, PlanRef } from '../src/core/model/temporal.ts';
import { cleanUpStep, isStepFailure, step, writeStep } from './steps.ts';

async function validate(plan: PlanRef): Promise<void> {
  await step('Validate the evidence').validateEvidence(plan);
  await step('Check the regions').checkRegions(plan);
}

/** Validates the plan and offers it. Returns the token that now waits for a decision, or null when nothing is left. */
export async function offer(plan: PlanRef): Promise<string | null> {
  await validate(plan);
  return step('Run the built-in checks').runBuiltInChecks(plan);
}

export async function compensate(landing: LandingRef, why: Abandonment): Promise<void> {
  await CancellationScope.nonCancellable(async () => {
    await cleanUpStep('Restore the original files').rollBack(landing);
    await cleanUpStep('Release the lease').abandonLanding({ ...landing, why });
  });
}

/** Writes and gates one selection after another, until one is to stay or none is left. */
async function runTrials(landing: LandingRef): Promise<void> {
  for (let number = 0; ; number++) {
    const trial = { ...landing, trial: number };
    if (!(await step('Journal and stage the files').stageFiles(trial))) return;
    await writeStep('Put the files in place').swapFiles(trial);
    if (await writeStep('Run the gates').runGates(trial)) return;
    await cleanUpStep('Restore the original files').rollBack(trial);
  }
}

/** The caller holds the lock on the checkout or the worktree. Returns whether any of the plan is left. */
export async function land(landing: LandingRef): Promise<boolean> {
  try {
    await step('Take the lease').takeLease(landing);
    await validate(landing);
    if (await step('Check the approved fixes').runCommandChecks(landing)) await runTrials(landing);
    return await step('Record what landed').concludeLanding(landing);
  } catch (error) {
    if (!isCancellation(error) && !isStepFailure(error)) throw error;
    await compensate(landing, isCancellation(error) ? 'cancelled' : 'failed');
    if (isCancellation(error)) throw error;
    return true;
  }
}
