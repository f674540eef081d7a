import { DefaultLogger, makeTelemetryFilterString, NativeConnection, Runtime, Worker } from '@temporalio/worker';
import { createActivities } from '../../activities/index.js';
import type { Services } from '../../activities/step.js';
import type { Target } from './connection.js';
import { WORKFLOW_BUNDLE } from './installation.js';

export interface Workers {
  main: Worker;
  /** Also takes repositories from a task queue that other workers poll. It settles only when that fails. */
  share(taskQueue: string): Promise<void>;
}

/** @param metrics the address on which to serve Prometheus metrics */
export async function createWorkers(
  { namespace, ...options }: Target,
  services: Services,
  metrics?: string,
): Promise<Workers> {
  Runtime.install({
    logger: new DefaultLogger('WARN'),
    telemetryOptions: {
      logging: { filter: makeTelemetryFilterString({ core: 'ERROR', other: 'ERROR' }), forward: {} },
      metrics: metrics
        ? { prometheus: { bindAddress: /^\d+$/.test(metrics) ? `127.0.0.1:${metrics}` : metrics } }
        : undefined,
    },
    shutdownSignals: [],
  });
  const connection = await NativeConnection.connect(options);
  const activities = createActivities(services);
  const share = async (taskQueue: string): Promise<void> => {
    const { claimRepository } = activities;
    await (await Worker.create({ connection, namespace, taskQueue, activities: { claimRepository } })).run();
  };
  const main = await Worker.create({
    connection,
    namespace,
    taskQueue: services.taskQueue,
    workflowBundle: { codePath: WORKFLOW_BUNDLE },
    activities,
    // After a worker dies, its workflows' next tasks wait this long for it.
    stickyQueueScheduleToStartTimeout: '1 second',
    // Cancellation reaches an activity with the answer to a heartbeat.
    maxHeartbeatThrottleInterval: '500 ms',
    maxCachedWorkflows: 500,
    // Steps that wait for a checkout must not take every slot from the one that holds it.
    maxConcurrentActivityTaskExecutions: 2000,
  });
  return { main, share };
}
