// Reads a workflow's runs and events from Temporal.
import { type Client, type WorkflowHandle, WorkflowNotFoundError } from '@temporalio/client';
import { optionalTsToDate } from '@temporalio/common';

type HistoryEvent = NonNullable<Awaited<ReturnType<WorkflowHandle['fetchHistory']>>['events']>[number];

/** One of Temporal's own events, for a timeline. */
export type WorkflowEvent = { at: string; type: string; summary: string; workflowId: string; runId: string };

const millisecondsOf = (event: HistoryEvent | undefined): number => optionalTsToDate(event?.eventTime)?.getTime() ?? 0;

type Entry = [type: string, summary: string];

function activityEnding(event: HistoryEvent, events: readonly HistoryEvent[]): Entry | undefined {
  const endings = {
    completed: event.activityTaskCompletedEventAttributes,
    failed: event.activityTaskFailedEventAttributes,
    'timed-out': event.activityTaskTimedOutEventAttributes,
    cancelled: event.activityTaskCanceledEventAttributes,
  };
  const [ending, attributes] = Object.entries(endings).find(([, found]) => found) ?? [];
  if (!attributes) return undefined;
  // Event ids count from one.
  const scheduled = events[Number(attributes.scheduledEventId) - 1];
  const { attempt, lastFailure } =
    events[Number(attributes.startedEventId) - 1]?.activityTaskStartedEventAttributes ?? {};
  const name = scheduled?.activityTaskScheduledEventAttributes?.activityType?.name;
  const retried =
    attempt && attempt > 1 ? `, on attempt ${attempt} (before that: ${lastFailure?.message ?? 'no answer'})` : '';
  const took = millisecondsOf(event) - millisecondsOf(scheduled);
  return [`activity-${ending}`, `Activity ${name} ${ending} in ${took} ms${retried}`];
}

function describe(event: HistoryEvent, events: readonly HistoryEvent[], workflowId: string): Entry | undefined {
  const signal = event.workflowExecutionSignaledEventAttributes;
  if (signal) return ['signal', `Signal ${signal.signalName} received`];
  const stages = {
    started: event.workflowExecutionStartedEventAttributes,
    completed: event.workflowExecutionCompletedEventAttributes,
    failed: event.workflowExecutionFailedEventAttributes,
    terminated: event.workflowExecutionTerminatedEventAttributes,
    cancelled: event.workflowExecutionCanceledEventAttributes,
    'asked-to-cancel': event.workflowExecutionCancelRequestedEventAttributes,
    'continued-as-new': event.workflowExecutionContinuedAsNewEventAttributes,
  };
  const stage = Object.entries(stages).find(([, found]) => found)?.[0];
  if (!stage) return activityEnding(event, events);
  return [`workflow-${stage}`, `Workflow ${workflowId} ${stage.replaceAll('-', ' ')}`];
}

/** Every run of a workflow that the server still holds. The list of runs can lag, so the latest is asked for by name. */
export async function runsOf(client: Client, workflowId: string): Promise<string[]> {
  const runs = new Set<string>();
  try {
    runs.add((await client.workflow.getHandle(workflowId).describe()).runId);
  } catch (error) {
    if (!(error instanceof WorkflowNotFoundError)) throw error;
  }
  for await (const { runId } of client.workflow.list({ query: `WorkflowId = ${JSON.stringify(workflowId)}` }))
    runs.add(runId);
  return [...runs];
}

export async function workflowEvents(client: Client, workflowId: string): Promise<WorkflowEvent[]> {
  const timeline: WorkflowEvent[] = [];
  for (const runId of await runsOf(client, workflowId)) {
    const events = (await client.workflow.getHandle(workflowId, runId).fetchHistory()).events ?? [];
    for (const event of events) {
      const [type, summary] = describe(event, events, workflowId) ?? [];
      if (type && summary)
        timeline.push({ at: new Date(millisecondsOf(event)).toISOString(), type, summary, workflowId, runId });
    }
  }
  return timeline;
}
