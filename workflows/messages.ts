// The signals and updates that the workflows take, and the ways in which they wait for and reach each other.
import {
  ChildWorkflowCancellationType,
  condition,
  defineSignal,
  defineUpdate,
  getExternalWorkflowHandle,
  isCancellation,
  ParentClosePolicy,
  upsertSearchAttributes,
} from '@temporalio/workflow';
import type { CampaignInput, DecisionQuestion, DecisionResult } from '../src/core/model/temporal.ts';
import { ATTRIBUTES, repositoryWorkflowId, SIGNALS, START_OPTIONS, UPDATES } from '../src/core/model/temporal.ts';

/** Carries a signed decision. Its content is not trusted here: an activity verifies it. */
export const decisionSignal = defineSignal<[unknown]>(SIGNALS.decision);
/** Asks for the plan to be compared with the checkout again. It needs no signature, since it writes no file. */
export const revalidateSignal = defineSignal(SIGNALS.revalidate);
/** The same, for a caller who waits until it is done. It also resumes what is parked. */
export const revalidateUpdate = defineUpdate<void>(UPDATES.revalidate);
/** Returns what became of an approval that was signalled before. */
export const decisionResultUpdate = defineUpdate<DecisionResult, [DecisionQuestion]>(UPDATES.decisionResult);
/** These stop and restart the opening of plans and reviews. Like a cancellation they need no signature. */
export const pauseSignal = defineSignal(SIGNALS.pause);
export const resumeSignal = defineSignal(SIGNALS.resume);
/** A plan tells its campaign that it has ended. */
export const planEndedSignal = defineSignal<[plan: string]>('planEnded');
/** Tells a workflow to look at the ledger again. */
export const changedSignal = defineSignal('changed');

/** A child with these options outlives its parent's run, so the parent can continue as new. */
export const DETACHED = {
  ...START_OPTIONS,
  parentClosePolicy: ParentClosePolicy.ABANDON,
  cancellationType: ChildWorkflowCancellationType.ABANDON,
} as const;

/** A durable timer, with the name that Temporal's Web UI shows for it. */
export interface Timer {
  name: string;
  milliseconds: number;
}

/** Waits until a condition holds, or until the timer fires if there is one. Returns whether it holds. */
export async function waitUntil(holds: () => boolean, timer?: Timer): Promise<boolean> {
  if (timer) await condition(holds, Math.max(1, Math.ceil(timer.milliseconds)), { summary: timer.name });
  else await condition(holds);
  return holds();
}

/** False where the other workflow has ended. */
export function isDelivered(message: Promise<void>): Promise<boolean> {
  return message.then(
    () => true,
    (error: unknown) => (isCancellation(error) ? Promise.reject(error) : false),
  );
}

/** Undefined where a workflow with that id runs already. */
export function unlessRunning<Handle>(start: Promise<Handle>): Promise<Handle | undefined> {
  return start.catch((error: Error) =>
    error.name === 'WorkflowExecutionAlreadyStartedError' ? undefined : Promise.reject(error),
  );
}

/** Tells the `repository` workflow that may be waiting for this campaign to look again. */
export async function tellWatcher(input: Pick<CampaignInput, 'campaign' | 'isWatched'>): Promise<void> {
  const watcher = getExternalWorkflowHandle(repositoryWorkflowId(input.campaign));
  input.isWatched &&= await isDelivered(watcher.signal(changedSignal));
}

/** Lets people find and follow the workflow in Temporal's Web UI. */
export function setSearchAttributes(
  { searchable }: Pick<CampaignInput, 'searchable'>,
  values: Partial<Record<keyof typeof ATTRIBUTES, string>>,
): void {
  if (!searchable) return;
  const names = Object.keys(values) as (keyof typeof ATTRIBUTES)[];
  upsertSearchAttributes(
    names.map((name) => ({ key: { name: ATTRIBUTES[name], type: 'KEYWORD' }, value: values[name] ?? null })),
  );
}
