import { ActivityCancellationType, proxyActivities } from '@temporalio/workflow';
import type { Activities } from '../activities/index.js';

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
