import {
  CancellationScope,
  ChildWorkflowFailure,
  executeChild,
  isCancellation,
  sleep,
  TerminatedFailure,
} from '@temporalio/workflow';
import { type CampaignInput, remediationWorkflowId, WORKFLOW_TASK_TIMEOUT } from '../src/contracts/temporal.js';
import { remediation } from './remediation.js';
import { step } from './steps.js';
import { label } from './visibility.js';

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

/** One durable effort: take the findings in, and see each plan through. */
export async function campaign(input: CampaignInput): Promise<void> {
  const ref = { campaign: input.campaign };
  label(input, { ...ref, phase: 'open' });
  try {
    const plans = await step('Read the findings and plan their fixes').takeInFindings(ref);
    await Promise.all(plans.map((plan) => seeThrough(input, plan)));
    await step('Close the campaign').closeCampaign({ ...ref, end: 'done' });
    label(input, { phase: 'done' });
  } catch (error) {
    const end = isCancellation(error) ? 'cancelled' : 'halted';
    await CancellationScope.nonCancellable(() => step('Close the campaign').closeCampaign({ ...ref, end }));
    label(input, { phase: end });
    throw error;
  }
}
