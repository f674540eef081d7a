import {
  continueAsNew,
  executeChild,
  getExternalWorkflowHandle,
  isCancellation,
  ParentClosePolicy,
  startChild,
} from '@temporalio/workflow';
import type { VisitRef, VisitResult } from '../src/core/model/series.ts';
import {
  campaignWorkflowId,
  type SeriesInput,
  sweepWorkflowId,
  WORKFLOW_TASK_TIMEOUT,
} from '../src/core/model/temporal.ts';
import { campaign } from './campaign.ts';
import { step, watch } from './steps.ts';

const DETACHED = { parentClosePolicy: ParentClosePolicy.ABANDON, workflowTaskTimeout: WORKFLOW_TASK_TIMEOUT } as const;

/** The engine may have started it first. */
function unlessStarted(error: Error): void {
  if (error.name !== 'WorkflowExecutionAlreadyStartedError') throw error;
}

/** One repository's part in a round. Its campaign goes on alone once it needs a person. */
export async function repository(
  ref: VisitRef,
  { searchable, sharedQueue }: SeriesInput,
  lastQueue?: string,
): Promise<VisitResult> {
  const { taskQueue, ...claim } = await watch('Take the repository', lastQueue ?? sharedQueue).claimRepository(ref);
  for (const earlier of claim.replaces)
    await getExternalWorkflowHandle(campaignWorkflowId(earlier))
      .cancel()
      .catch(() => {});
  await startChild(campaign, {
    ...DETACHED,
    workflowId: campaignWorkflowId(claim.campaign),
    taskQueue,
    args: [{ campaign: claim.campaign, searchable }],
  }).catch(unlessStarted);
  return { ...(await watch('Wait for its plans', taskQueue).awaitCampaign(ref)), taskQueue };
}

/** One round over a series' repositories, a window of them at a time. One that fails does not stop the rest. */
export async function sweep(input: SeriesInput): Promise<void> {
  const { series } = input;
  const stretch = await step('List the repositories that are left').listRepositories({ series });
  if (!stretch) return;
  const { round, window, visits } = stretch;
  const work = async (): Promise<void> => {
    for (let next = visits.shift(); next; next = visits.shift()) {
      const ref = { series, round, position: next.position };
      const result = await executeChild(repository, {
        workflowId: `repository/${series}/${round}/${next.position}`,
        workflowTaskTimeout: WORKFLOW_TASK_TIMEOUT,
        args: [ref, input, next.taskQueue],
      }).catch((error: unknown): VisitResult => {
        if (isCancellation(error)) throw error;
        return { state: 'lost', hasFailed: true };
      });
      if (!(await step('Record how it went').recordVisit({ ...ref, result }))) return;
    }
  };
  await Promise.all(Array.from({ length: window }, work));
  await continueAsNew<typeof sweep>(input);
}

/** What a Temporal Schedule starts. While the last round is still in progress, it does nothing. */
export async function rescan(input: SeriesInput): Promise<void> {
  if (await step('Begin a round').beginRound({ series: input.series }))
    await startChild(sweep, { ...DETACHED, workflowId: sweepWorkflowId(input.series), args: [input] }).catch(
      unlessStarted,
    );
}
