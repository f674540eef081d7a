// The life of one campaign: take the findings in, open plans as there is room, wait for them, close, and verify the claims.
import {
  CancellationScope,
  ContinueAsNew,
  continueAsNew,
  isCancellation,
  setHandler,
  workflowInfo,
} from '@temporalio/workflow';
import { HOUR_MS } from '../src/core/duration.ts';
import type { CampaignInput } from '../src/core/model/temporal.ts';
import type { Timer } from './messages.ts';
import {
  pauseSignal,
  resumeSignal,
  revalidateUpdate,
  setSearchAttributes,
  tellWatcher,
  waitUntil,
} from './messages.ts';
import { RunningPlans } from './plans.ts';
import { completeCycle } from './spec-driven.ts';
import { cleanUpStep, forgeStep, isLastingFailure, isStepFailure, step } from './steps.ts';
import { notify } from './webhook.ts';

const RESUME_BY_ITSELF: Timer = { name: 'Resume the parked campaign', milliseconds: HOUR_MS };

/** Opens plans and waits for them, until none is open and none is queued. */
async function seePlansThrough(input: CampaignInput, plans: RunningPlans): Promise<void> {
  const { campaign } = input;
  const hasNews = (): boolean => plans.hasChanged || input.paused !== undefined;
  for (;;) {
    const { paused } = input;
    plans.hasChanged = false;
    const open = await forgeStep('Open the plans that have room').openPlans({ campaign, paused });
    if (input.paused === paused) input.paused = undefined;
    if (open.hasNotices) await notify(input);
    if (!open.plans.length && open.nextOpeningIn === undefined) return;
    // A plan that ended meanwhile may still be on that list.
    if (plans.hasChanged) continue;
    await Promise.all(open.plans.map((plan) => plans.start(plan)));
    await tellWatcher(input);

    const { nextOpeningIn: milliseconds } = open;
    await waitUntil(hasNews, milliseconds === undefined ? undefined : { name: 'Open the next plan', milliseconds });
    if (workflowInfo().continueAsNewSuggested) await continueAsNew({ ...input, running: [...plans.names] });
  }
}

/** Waits until someone resumes the campaign, or an hour has passed. Its plans go on meanwhile. */
async function park(input: CampaignInput): Promise<void> {
  const ref = { campaign: input.campaign };
  let isAsked = false;
  let isResumed = false;
  setHandler(revalidateUpdate, async () => {
    isAsked = true;
    await waitUntil(() => isResumed);
  });
  setSearchAttributes(input, { phase: 'parked' });
  await cleanUpStep('Park the campaign').parkCampaign(ref);
  await tellWatcher(input);
  await waitUntil(() => isAsked, RESUME_BY_ITSELF);
  await cleanUpStep('Resume the campaign').resumeCampaign(ref);
  isResumed = true;
  setSearchAttributes(input, { phase: 'open' });
}

/** Parks the campaign whenever the work fails, and does it again afterwards. A failure that `halts` is thrown. */
async function orPark<T>(input: CampaignInput, work: () => Promise<T>, halts?: (why: unknown) => boolean): Promise<T> {
  for (;;) {
    try {
      return await work();
    } catch (error) {
      if (!isStepFailure(error) || halts?.(error)) throw error;
      await park(input);
    }
  }
}

async function close(input: CampaignInput): Promise<void> {
  const ref = { campaign: input.campaign };
  const end = await orPark(input, () => cleanUpStep('Close the campaign').closeCampaign(ref));
  setSearchAttributes(input, { phase: end });
  await tellWatcher(input);
  const { hasNotices } = await cleanUpStep('Verify the claims').verifyCampaign(ref);
  if (hasNotices) await notify(input);
}

/** Cancels the open plans, waits until each has restored its files, and closes the campaign. */
async function stop(input: CampaignInput, plans: RunningPlans, isCancelled: boolean): Promise<void> {
  const open = await cleanUpStep('Take no more approvals').stopCampaign({ campaign: input.campaign, isCancelled });
  await Promise.all(open.map((plan) => plans.stop(plan)));
  await close(input);
}

export async function campaign(input: CampaignInput): Promise<void> {
  const ref = { campaign: input.campaign };
  const plans = new RunningPlans(input);
  setHandler(pauseSignal, () => {
    input.paused = true;
  });
  setHandler(resumeSignal, () => {
    input.paused = false;
  });
  // This update only matters while the campaign is parked, and `park` then handles it.
  setHandler(revalidateUpdate, () => {});
  setSearchAttributes(input, { ...ref, phase: 'open' });

  try {
    const takeIn = () => step('Read the findings and plan their fixes').takeInFindings(ref);
    const { hasTasks, stopping } = await orPark(input, takeIn, isLastingFailure);
    // An earlier run was lost while it was stopping the campaign.
    if (stopping) return await stop(input, plans, stopping === 'cancelled');
    const waitForPlans = (): Promise<void> => orPark(input, () => seePlansThrough(input, plans));
    await waitForPlans();
    if (hasTasks) await orPark(input, () => completeCycle(ref, waitForPlans), isLastingFailure);
    await close(input);
  } catch (error) {
    if (!(error instanceof ContinueAsNew))
      await CancellationScope.nonCancellable(() => stop(input, plans, isCancellation(error)));
    throw error;
  }
}
