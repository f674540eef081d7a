import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf, SetupError } from '../contracts/errors.js';
import { Ledger } from '../ledger/ledger.js';
import { type EngineInfo, listen, type Operations, targetOf } from './control.js';
import { type DevServer, type Ports, startDevServer } from './dev-server.js';
import { installedBuild } from './installation.js';
import { tendReserve } from './reserve.js';
import { ensureServerBinary } from './server-binary.js';

const SUPERVISION_MS = 1000;
// How often the workflows that only wait on timers are started again, should they have been lost.
const TICKS_BETWEEN_ROLL_CALLS = 600;
const DEFAULT_IDLE_SECONDS = 300;

export interface EngineOptions {
  home: string;
  env: NodeJS.ProcessEnv;
  /** A foreground engine never exits for being idle. */
  foreground: boolean;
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
function taskQueueOf(ledger: Ledger): string {
  const queue = ledger.memos.get<string>('engine', 'task-queue') ?? `remedy-${randomBytes(6).toString('hex')}`;
  ledger.memos.set('engine', 'task-queue', queue);
  return queue;
}

/**
 * Runs the worker, and the embedded server unless TEMPORAL_ADDRESS names a cluster, until it is stopped or idle.
 * The caller holds the engine's lock, and ends the process afterwards: stopping is the same as crashing, so recovery
 * has one path.
 */
export async function runEngine(options: EngineOptions): Promise<void> {
  const { home, env, foreground, notify } = options;
  const ledger = new Ledger(home);
  const taskQueue = taskQueueOf(ledger);
  const server = env.TEMPORAL_ADDRESS ? undefined : await startEmbedded(ledger, options);
  try {
    // The SDK loads while the server starts.
    const [cluster, { Dispatcher }, { createWorker }, { workflowEvents }] = await Promise.all([
      import('./cluster.js'),
      import('./dispatcher.js'),
      import('./worker.js'),
      import('./temporal-history.js'),
      server?.listening,
    ]);
    const target = server
      ? { address: server.address, namespace: 'default' }
      : { address: String(env.TEMPORAL_ADDRESS), namespace: env.TEMPORAL_NAMESPACE || 'default' };
    const client = await cluster.connect(target);
    const searchable = await (server ? cluster.prepareEmbedded(client) : cluster.prepareCluster(client));
    const dispatcher = new Dispatcher(client, ledger, { taskQueue, searchable });
    const environments = new Map<string, NodeJS.ProcessEnv>();
    const environmentOf = (campaign: string): NodeJS.ProcessEnv => environments.get(campaign) ?? env;
    const [worker] = await Promise.all([
      createWorker(target, taskQueue, { ledger, home, environmentOf }),
      dispatcher.retryLostActivities(),
    ]);

    const webUi = server?.webUi ?? env.REMEDY_TEMPORAL_UI;
    const info: EngineInfo = {
      pid: process.pid,
      build: installedBuild().id,
      foreground,
      target: targetOf(env),
      ...target,
      taskQueue,
      webUi,
      serverPid: server?.pid,
    };
    let stop = (): void => {};
    const stopped = new Promise<void>((resolve) => {
      stop = resolve;
    });
    const operations: Operations = {
      info: async () => info,
      drive: (campaign, shell) => {
        environments.set(campaign, shell);
        return dispatcher.ensureRunning(campaign);
      },
      signal: (plan, decision) => dispatcher.signal(plan, decision),
      cancel: (campaign) => dispatcher.cancel(campaign),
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
        foreground || Date.now() - lastNeeded < idleMs || dispatcher.watchingCampaigns().length > 0;
      for (let tick = 0; fs.existsSync(home) && isNeeded(); tick++) {
        tendReserve(home);
        const watching = tick % TICKS_BETWEEN_ROLL_CALLS ? [] : dispatcher.watchingCampaigns();
        for (const campaign of [...dispatcher.busyCampaigns(), ...watching]) {
          await dispatcher
            .ensureRunning(campaign)
            .catch((error: unknown) => notify(`Cannot resume ${campaign}: ${messageOf(error)}`));
          lastNeeded = Date.now();
        }
        await sleep(SUPERVISION_MS);
      }
    };
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, stop);
    notify(`Serving task queue ${taskQueue} on ${target.address}${webUi ? `; Temporal's Web UI is at ${webUi}` : ''}`);
    const serverDied = server?.exited.then(() => Promise.reject(new SetupError('The Temporal server exited')));
    await Promise.race([worker.run(), supervise(), stopped, ...(serverDied ? [serverDied] : [])]).finally(() =>
      control.close(),
    );
  } finally {
    server?.kill();
    await server?.exited;
  }
}
