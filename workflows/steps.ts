// The activities, with a retry policy for each kind of step. Only a passing fault is retried.
import {
  ActivityCancellationType,
  ActivityFailure,
  type ActivityOptions,
  ApplicationFailure,
  isCancellation,
  proxyActivities,
  proxyLocalActivities,
  type RetryPolicy,
} from '@temporalio/workflow';
import type { Activities } from '../activities/index.ts';

/** @param summary the line that Temporal's Web UI shows for the activity that is called */
type Steps = (summary: string, options?: ActivityOptions) => Activities;

function retried(retry: RetryPolicy): Steps {
  return (summary, options) =>
    proxyActivities<Activities>({
      summary,
      retry,
      // A user's commands have their own timeout.
      startToCloseTimeout: '30 days',
      heartbeatTimeout: '1 minute',
      // A gate must be dead before its files are restored.
      cancellationType: ActivityCancellationType.WAIT_CANCELLATION_COMPLETED,
      ...options,
    });
}

/** A step on this machine rides out a full disk or a missing folder for about six hours. */
export const step = retried({ initialInterval: '250 ms', maximumInterval: '1 minute', maximumAttempts: 360 });

/** A step that needs the forge waits for it for about a day. */
export const forgeStep = retried({ initialInterval: '1 second', maximumInterval: '5 minutes', maximumAttempts: 300 });

/** While the checkout holds bytes that have not passed the gates, a step gives up within a minute. */
export const writeStep = retried({ initialInterval: '100 ms', maximumInterval: '1 second', maximumAttempts: 50 });

/** A step that restores files or records a failure never gives up. */
export const cleanUpStep = retried({ initialInterval: '100 ms', maximumInterval: '1 minute' });

/** A webhook is tried for about a day. */
export const webhookStep = retried({
  initialInterval: '1 second',
  maximumInterval: '10 minutes',
  maximumAttempts: 150,
});

/** A quick look at the ledger runs as a local activity, which spares a round trip to the server. */
export const lookUp = (summary: string): Activities =>
  proxyLocalActivities<Activities>({ summary, startToCloseTimeout: '10 minutes', retry: { maximumAttempts: 10 } });

/** Whether a step has failed for good, or has run out of attempts. */
export const isStepFailure = (error: unknown): error is ActivityFailure =>
  error instanceof ActivityFailure && !isCancellation(error);

/** Whether a step has failed in a way that trying again would not mend. */
export const isLastingFailure = (error: unknown): boolean =>
  isStepFailure(error) && error.cause instanceof ApplicationFailure && !!error.cause.nonRetryable;

/** False where a step of the work has failed. */
export const succeeds = (work: Promise<void>): Promise<boolean> =>
  work.then(
    () => true,
    (error: unknown) => (isStepFailure(error) ? false : Promise.reject(error)),
  );
