import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Client } from '@temporalio/client';
import { messageOf, SetupError } from '../core/errors.ts';
import { sharedQueueOf } from '../core/model/temporal.ts';
import { tendReserve } from '../platform/files/disk-reserve.ts';
import { Ledger } from '../platform/ledger/ledger.ts';
import { installedBuild } from '../platform/process/installation.ts';
import { clusterOf } from './connection.ts';
import { type EngineInfo, listen, type Operations, targetOf } from './control.ts';
import { type DevServer, type Ports, startDevServer } from './dev-server.ts';
import { ensureServerBinary } from './server-binary.ts';
import type { CreateWorker } from './worker.ts';

const SUPERVISION_MS = 1000;
// How often the workflows that only wait on timers are started again, should they have been lost.
const TICKS_BETWEEN_ROLL_CALLS = 600;
const TICKS_BETWEEN_STALL_CHECKS = 5;
const DEFAULT_IDLE_SECONDS = 300;

/** A program that runs the engine in a worker of its own. Signals and Temporal's runtime are then its business. */
export interface EngineHost {
  taskQueue?: string;
  createWorker: CreateWorker;
  onServing(engine: { client: Client; taskQueue: string; stop(): void }): void;
}

export interface EngineOptions {
  home: string;
  env: NodeJS.ProcessEnv;
  /** A foreground engine never exits for being idle. */
  foreground: boolean;
  /** A series that was ordered elsewhere, and whose repositories this worker shares. */
  joins?: string;
  host?: EngineHost;
  notify(message: string): void;
}

async function startEmbedded(ledger: Ledger, { home, env, notify }: EngineOptions): Promise<DevServer> {
  const server = await startDevServer(
    await ensureServerBinary(env, notify),
    home,
    ledger.memos.get<Ports>('engine', 'ports'),
  );
  ledger.memos.set('engine', 'ports', server.ports);
  return server;
}

/** A repository's activities must run where its checkout and ledger are, so each ledger has its own queue. */
function taskQueueOf(ledger: Ledger, wanted?: string): string {
  const last = ledger.memos.get<string>('engine', 'task-queue');
  const queue = wanted ?? last ?? `remedy-${randomBytes(6).toString('hex')}`;
  if (last && queue !== last && ledger.campaigns.open().length + ledger.series.live().length > 0)
    throw new SetupError(`Campaigns are open on the task queue ${last}. End them before moving to ${queue}.`);
  ledger.memos.set('engine', 'task-queue', queue);
  return queue;
}

/**
 * Runs the worker, and the embedded server unless TEMPORAL_ADDRESS names a cluster, until it is stopped or idle.
 * The caller holds the engine's lock, and ends the process afterwards: stopping is the same as crashing, so recovery
 * has one path. Only a host's process lives on.
 */
export async function runEngine(options: EngineOptions): Promise<void> {
  const { home, env, foreground, notify, host } = options;
  const ledger = new Ledger(home);
  const taskQueue = taskQueueOf(ledger, host?.taskQueue);
  const server = env.TEMPORAL_ADDRESS ? undefined : await startEmbedded(ledger, options);
  try {
    // The SDK loads while the server starts.
    const [cluster, { Dispatcher }, { Conductor }, { createWorkers, standalone }, { workflowEvents }] =
      await Promise.all([
        import('./cluster.ts'),
        import('./workflow-client.ts'),
        import('./schedules.ts'),
        import('./worker.ts'),
        import('./temporal-history.ts'),
        server?.listening,
      ]);
    const target = server ? { address: server.address, namespace: 'default' } : clusterOf(env);
    const client = await cluster.connect(target);
    const searchable = await (server ? cluster.prepareEmbedded(client) : cluster.prepareCluster(client));
    const dispatcher = new Dispatcher(client, ledger, { taskQueue, searchable });
    const environments = new Map<string, NodeJS.ProcessEnv>();
    const environmentOf = (id: string): NodeJS.ProcessEnv =>
      environments.get(id) ?? environments.get(ledger.campaigns.find(id)?.request.series ?? '') ?? env;
    const [workers] = await Promise.all([
      createWorkers(
        target,
        { ledger, home, taskQueue, environmentOf },
        host?.createWorker ?? standalone(env.REMEDY_METRICS),
      ),
      dispatcher.retryLostActivities(),
    ]);

    const report = (what: string) => (error: unknown) => notify(`Cannot ${what}: ${messageOf(error)}`);
    const shared = new Map<string, Promise<unknown>>();
    const share = (queue: string): void =>
      void shared.getOrInsertComputed(queue, () => workers.share(queue).catch(report(`poll ${queue}`)));
    const conductor = new Conductor(client, ledger, { taskQueue, searchable, share: server ? undefined : share });
    if (options.joins) share(sharedQueueOf(options.joins));

    const webUi = server?.webUi ?? env.REMEDY_TEMPORAL_UI;
    const info: EngineInfo = {
      pid: process.pid,
      build: installedBuild().id,
      foreground,
      target: targetOf(env),
      address: target.address,
      namespace: target.namespace,
      taskQueue,
      webUi,
      serverPid: server?.pid,
    };
    const stopping = new AbortController();
    const stop = (): void => stopping.abort();
    const stopped = once(stopping.signal, 'abort');
    const operations: Operations = {
      info: async () => info,
      drive: (campaign, shell) => {
        environments.set(campaign, shell);
        return dispatcher.ensureRunning(campaign);
      },
      signal: (plan, decision) => dispatcher.signal(plan, decision),
      cancel: (campaign) => dispatcher.cancel(campaign),
      pause: (campaign, paused) => dispatcher.pause(campaign, paused),
      conduct: (series, shell) => {
        environments.set(series, shell);
        return conductor.sync(series);
      },
      history: (workflowId) => workflowEvents(client, workflowId),
      stop: async () => void setImmediate(stop),
    };
    let lastNeeded = Date.now();
    const control = await listen(home, operations, () => {
      lastNeeded = Date.now();
    });

    const idleMs = 1000 * Number(env.REMEDY_IDLE_SECONDS || DEFAULT_IDLE_SECONDS);
    const supervise = async (): Promise<void> => {
      const isNeeded = (): boolean =>
        foreground ||
        Date.now() - lastNeeded < idleMs ||
        dispatcher.watchingCampaigns().length > 0 ||
        ledger.series.live().some(({ paused }) => !paused);
      for (let tick = 0; !stopping.signal.aborted && fs.existsSync(home) && isNeeded(); tick++) {
        tendReserve(home);
        const isRollCall = tick % TICKS_BETWEEN_ROLL_CALLS === 0;
        for (const series of ledger.series.live())
          await (isRollCall ? conductor.sync(series.id) : conductor.ensureSweeping(series)).catch(
            report(`resume ${series.id}`),
          );
        const watching = isRollCall ? dispatcher.watchingCampaigns() : [];
        for (const campaign of [...dispatcher.busyCampaigns(), ...watching]) {
          await dispatcher.ensureRunning(campaign).catch(report(`resume ${campaign}`));
          lastNeeded = Date.now();
        }
        if (tick % TICKS_BETWEEN_STALL_CHECKS === 0)
          await dispatcher.endStalledWorkflows().catch(report('look for stalled workflows'));
        await sleep(SUPERVISION_MS);
      }
    };
    if (!host) for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, stop);
    notify(`Serving task queue ${taskQueue} on ${target.address}${webUi ? `; Temporal's Web UI is at ${webUi}` : ''}`);
    const serverDied = server?.exited.then(() => Promise.reject(new SetupError('The Temporal server exited')));
    host?.onServing({ client, taskQueue, stop });
    try {
      await Promise.race([stopped, workers.run(), supervise(), ...(serverDied ? [serverDied] : [])]);
    } finally {
      stop();
      control.close();
      if (host) await Promise.all([workers.shutDown(), client.connection.close()]);
    }
  } finally {
    server?.kill();
    await server?.exited;
  }
}
