// Creates the Temporal workers that run Remedy's workflows and activities.
import type { WorkerOptions } from '@temporalio/worker';
import { DefaultLogger, makeTelemetryFilterString, NativeConnection, Runtime, Worker } from '@temporalio/worker';
import type { Activities } from '../../activities/index.ts';
import { WORKFLOW_BUNDLE } from '../platform/process/installation.ts';
import type { Target } from './connection.ts';

/** What a worker needs to serve Remedy, apart from the workflows' code. */
export type RemedyWorkerOptions = WorkerOptions & { activities: Activities };
export type CreateWorker = (options: RemedyWorkerOptions) => Promise<Worker>;

export interface Workers {
  /** Settles when the main worker has been shut down, or has failed. */
  run(): Promise<void>;
  /** Also takes repositories from a task queue that other workers poll. */
  share(taskQueue: string): Promise<void>;
  /** Interrupts the steps that are running. The next worker repeats them. */
  shutDown(): Promise<void>;
}

/**
 * For a process that is Remedy's alone.
 * @param metrics the address on which to serve Prometheus metrics
 */
export function standalone(metrics?: string): CreateWorker {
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
  return (options) => Worker.create({ ...options, workflowBundle: { codePath: WORKFLOW_BUNDLE } });
}

export async function createWorkers(
  { namespace, ...options }: Target,
  taskQueue: string,
  activities: Activities,
  createWorker: CreateWorker,
): Promise<Workers> {
  const connection = await NativeConnection.connect(options);

  const main = await createWorker({
    connection,
    namespace,
    taskQueue,
    activities,
    // After a worker dies, its workflows' next tasks wait this long for it.
    stickyQueueScheduleToStartTimeout: '1 second',
    // Cancellation reaches an activity with the answer to a heartbeat.
    maxHeartbeatThrottleInterval: '500 ms',
    maxCachedWorkflows: 500,
    // Long gates, and steps that wait for a landing to end, must not take every slot.
    maxConcurrentActivityTaskExecutions: 2000,
  });
  const runs = new Map<Worker, Promise<void>>();
  const run = (worker: Worker): Promise<void> => runs.getOrInsertComputed(worker, () => worker.run());
  return {
    run: () => run(main),
    async share(taskQueue) {
      const { claimRepository } = activities;
      await run(await Worker.create({ connection, namespace, taskQueue, activities: { claimRepository } }));
    },
    async shutDown() {
      for (const worker of runs.keys()) if (worker.getState() === 'RUNNING') worker.shutdown();
      await Promise.allSettled(runs.values());
      await connection.close();
    },
  };
}
