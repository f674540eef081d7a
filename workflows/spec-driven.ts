import type { CampaignRef } from '../activities/step.ts';
import { step } from './steps.ts';

/**
 * What follows once the direct fixes, spec updates and reopens have landed. The executors of a batch run together, but
 * their plans are offered in turn, since each one updates the trackers.
 */
export async function completeCycle(ref: CampaignRef, seeThrough: (plan: string) => Promise<void>): Promise<void> {
  for (const batch of await step('Order the reopened tasks').planDispatch(ref)) {
    await Promise.all(batch.map((task) => step(`Execute ${task} in a scratch copy`).runExecutor({ ...ref, task })));
    for (const task of batch) {
      const plan = await step(`Offer the changes of ${task}`).offerWork({ ...ref, task });
      if (plan) await seeThrough(plan);
    }
  }
  await step('Check the specs, tickets and trackers').checkCycle(ref);
}
