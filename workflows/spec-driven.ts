// What follows in a spec-driven campaign once the direct fixes, spec updates and reopens have landed.
import type { CampaignRef } from '../src/core/model/temporal.ts';
import { step } from './steps.ts';

/** The executors of a batch run together, but their plans are offered in turn, since each one updates the trackers. */
export async function completeCycle(ref: CampaignRef, waitForPlans: () => Promise<void>): Promise<void> {
  for (const batch of await step('Order the reopened tasks').planDispatch(ref)) {
    await Promise.all(batch.map((task) => step(`Execute ${task} in a scratch copy`).runExecutor({ ...ref, task })));
    for (const task of batch) {
      await step(`Offer the changes of ${task}`).offerWork({ ...ref, task });
      await waitForPlans();
    }
  }
  await step('Check the specs, tickets and trackers').checkCycle(ref);
}
