// A series: a sweep over its repositories, each of which gets a campaign, now or on a schedule.
import {
  type ActivityOptions,
  continueAsNew,
  executeChild,
  getExternalWorkflowHandle,
  isCancellation,
  setHandler,
  startChild,
} from '@temporalio/workflow';
import type { RunRef, RunResult } from '../src/core/model/series.ts';
import type { CampaignInput, SeriesInput } from '../src/core/model/temporal.ts';
import {
  campaignWorkflowId,
  repositoryWorkflowId,
  START_OPTIONS,
  sweepWorkflowId,
} from '../src/core/model/temporal.ts';
import { campaign } from './campaign.ts';
import { changedSignal, DETACHED, isDelivered, type Timer, unlessRunning, waitUntil } from './messages.ts';
import { step } from './steps.ts';

const CHECK_WORKER: Timer = { name: 'See whether its worker still answers', milliseconds: 30_000 };

/** For a step on another worker, which may be gone. */
const on = (taskQueue?: string): ActivityOptions => ({
  taskQueue,
  scheduleToStartTimeout: taskQueue ? '5 minutes' : undefined,
  heartbeatTimeout: '10 seconds',
});

/** One repository's part in a round. Its campaign goes on alone once it needs a person. */
export async function repository(ref: RunRef, input: SeriesInput, lastQueue?: string): Promise<RunResult> {
  const { searchable, sharedQueue } = input;
  let hasChanged = false;
  setHandler(changedSignal, () => {
    hasChanged = true;
  });
  const { taskQueue, ...claim } = await step('Take the repository', on(lastQueue ?? sharedQueue)).claimRepository(ref);
  for (const earlier of claim.replaces)
    await isDelivered(getExternalWorkflowHandle(campaignWorkflowId(earlier)).cancel());
  const workflowId = campaignWorkflowId(claim.campaign);
  const args: [CampaignInput] = [{ campaign: claim.campaign, searchable, isWatched: true }];
  const started = await unlessRunning(startChild(campaign, { ...DETACHED, workflowId, taskQueue, args }));
  // A campaign that an earlier run of this workflow started may have come to rest already.
  hasChanged ||= !started;

  for (;;) {
    await waitUntil(() => hasChanged, CHECK_WORKER);
    hasChanged = false;
    const result = await step('See how its campaign stands', on(taskQueue)).describeRun(ref);
    if (result) return { ...result, taskQueue };
  }
}

/** One round over a series' repositories, a window of them at a time. One that fails does not stop the rest. */
export async function sweep(input: SeriesInput): Promise<void> {
  const { series } = input;
  const page = await step('List the repositories that are left', on()).listRepositories({ series });
  if (!page) return;
  const { round, window, runs } = page;
  const work = async (): Promise<void> => {
    for (let next = runs.shift(); next; next = runs.shift()) {
      const ref = { series, round, position: next.position };
      const result = await executeChild(repository, {
        ...START_OPTIONS,
        workflowId: repositoryWorkflowId(next.campaign),
        args: [ref, input, next.taskQueue],
      }).catch((error: unknown): RunResult => {
        if (isCancellation(error)) throw error;
        return { state: 'lost', hasFailed: true };
      });
      if (!(await step('Record how it went', on()).recordRun({ ...ref, result }))) return;
    }
  };
  await Promise.all(Array.from({ length: window }, work));
  await continueAsNew<typeof sweep>(input);
}

/** What a Temporal Schedule starts. While the last round is still in progress, it does nothing. */
export async function rescan(input: SeriesInput): Promise<void> {
  if (await step('Begin a round', on()).beginRound({ series: input.series }))
    await unlessRunning(startChild(sweep, { ...DETACHED, workflowId: sweepWorkflowId(input.series), args: [input] }));
}
