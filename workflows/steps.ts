import { ActivityCancellationType, proxyActivities } from '@temporalio/workflow';
import type { Activities } from '../activities/index.ts';

/** The activities, with the line that Temporal's Web UI shows for the one that is called. */
export function step(summary: string): Activities {
  return proxyActivities<Activities>({
    summary,
    // A user's commands have their own timeout, and a step may wait for the checkout.
    startToCloseTimeout: '30 days',
    // Long, since planning a million fixes blocks the worker. A restarted engine retries its lost steps at once.
    heartbeatTimeout: '3 minutes',
    retry: { initialInterval: '100 ms', maximumInterval: '1 second', maximumAttempts: 50 },
    // A gate must be dead before its files are restored.
    cancellationType: ActivityCancellationType.WAIT_CANCELLATION_COMPLETED,
  });
}

/** For a step that mostly waits, and may be for another worker, which may be gone. */
export function watch(summary: string, taskQueue?: string): Activities {
  return proxyActivities<Activities>({
    summary,
    taskQueue,
    scheduleToStartTimeout: taskQueue ? '5 minutes' : undefined,
    startToCloseTimeout: '30 days',
    heartbeatTimeout: '10 seconds',
    retry: { initialInterval: '100 ms', maximumInterval: '10 seconds', maximumAttempts: 50 },
  });
}
