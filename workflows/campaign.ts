import {
  CancellationScope,
  ChildWorkflowFailure,
  ContinueAsNew,
  continueAsNew,
  executeChild,
  isCancellation,
  sleep,
  TerminatedFailure,
  workflowInfo,
} from '@temporalio/workflow';
import type { Admission } from '../src/core/model/review.ts';
import { type CampaignInput, remediationWorkflowId, WORKFLOW_TASK_TIMEOUT } from '../src/core/model/temporal.ts';
import { remediation } from './remediation.ts';
import { PauseSwitch, until } from './signals.ts';
import { completeCycle } from './spec-driven.ts';
import { step } from './steps.ts';
import { label } from './visibility.ts';

/** The ledger holds a plan's state, so a run that was ended from outside is simply started again. */
async function seeThrough(input: CampaignInput, plan: string): Promise<void> {
  for (;;) {
    try {
      return await executeChild(remediation, {
        workflowId: remediationWorkflowId(plan),
        args: [{ ...input, plan }],
        staticSummary: `Plan ${plan}`,
        workflowTaskTimeout: WORKFLOW_TASK_TIMEOUT,
      });
    } catch (error) {
      const wasTerminated = error instanceof ChildWorkflowFailure && error.cause instanceof TerminatedFailure;
      const isStillRunning = error instanceof Error && error.name === 'WorkflowExecutionAlreadyStartedError';
      if (!wasTerminated && !isStillRunning) throw error;
      if (isStillRunning) await sleep('1 second');
    }
  }
}

/** Runs a workflow for each open plan. Whenever one ends or a timer fires, the queue may open more. */
async function seeAllThrough(input: CampaignInput, first: Admission & { isQueued: boolean }): Promise<void> {
  const running = new Map<string, Promise<void>>();
  const failures: unknown[] = [];
  const pause = new PauseSwitch();
  let admission: Admission = first;
  let isDue = first.isQueued;
  const follow = async (plan: string): Promise<void> => {
    await seeThrough(input, plan).catch((error: unknown) => failures.push(error));
    running.delete(plan);
    isDue = true;
  };
  try {
    for (;;) {
      if (isDue || pause.wasMoved) {
        isDue = false;
        admission = await step('Open the plans that have room').admitPlans({
          campaign: input.campaign,
          paused: pause.take(),
        });
        // The plans' workflows end with this run, and the next starts them again from the ledger.
        if (workflowInfo().continueAsNewSuggested && admission.isQuiet && !pause.wasMoved)
          await continueAsNew<typeof campaign>(input);
      }
      for (const plan of isDue ? [] : admission.plans) if (!running.has(plan)) running.set(plan, follow(plan));
      if (!running.size && !isDue && admission.milliseconds === undefined) return;
      await until(() => isDue || pause.wasMoved, admission.milliseconds);
      if (failures.length) throw failures[0];
      if (!running.size && !first.isQueued) return;
      isDue = true;
    }
  } catch (error) {
    // A cancelled plan must have restored its files before the campaign closes.
    if (isCancellation(error)) await Promise.all(running.values());
    throw error;
  }
}

/** One durable effort: take the findings in, and see each plan through. */
export async function campaign(input: CampaignInput): Promise<void> {
  const ref = { campaign: input.campaign };
  label(input, { ...ref, phase: 'open' });
  try {
    await seeAllThrough(input, await step('Read the findings and plan their fixes').takeInFindings(ref));
    if (input.specDriven) await completeCycle(ref, (plan) => seeThrough(input, plan));
    await step('Verify the claims and close the campaign').closeCampaign({ ...ref, end: 'done' });
    label(input, { phase: 'done' });
  } catch (error) {
    if (error instanceof ContinueAsNew) throw error;
    const end = isCancellation(error) ? 'cancelled' : 'halted';
    await CancellationScope.nonCancellable(() => step('Close the campaign').closeCampaign({ ...ref, end }));
    label(input, { phase: end });
    throw error;
  }
}
