import { DefaultLogger, makeTelemetryFilterString, NativeConnection, Runtime, Worker } from '@temporalio/worker';
import { createActivities } from '../../activities/index.js';
import type { Services } from '../../activities/step.js';
import type { Target } from './cluster.js';
import { WORKFLOW_BUNDLE } from './installation.js';

export async function createWorker(
  { address, namespace }: Target,
  taskQueue: string,
  services: Services,
): Promise<Worker> {
  Runtime.install({
    logger: new DefaultLogger('WARN'),
    telemetryOptions: {
      logging: { filter: makeTelemetryFilterString({ core: 'ERROR', other: 'ERROR' }), forward: {} },
    },
    shutdownSignals: [],
  });
  return Worker.create({
    connection: await NativeConnection.connect({ address }),
    namespace,
    taskQueue,
    workflowBundle: { codePath: WORKFLOW_BUNDLE },
    activities: createActivities(services),
    // After a worker dies, its workflows' next tasks wait this long for it.
    stickyQueueScheduleToStartTimeout: '1 second',
    // Cancellation reaches an activity with the answer to a heartbeat.
    maxHeartbeatThrottleInterval: '500 ms',
    maxCachedWorkflows: 500,
    // Steps that wait for a checkout must not take every slot from the one that holds it.
    maxConcurrentActivityTaskExecutions: 2000,
  });
}
