// The engine: a Temporal worker, the socket that commands call, and by default a Temporal server.
import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import type { Client } from '@temporalio/client';
import { SetupError } from '../core/index.ts';
import { keepReserve } from '../platform/files/disk-reserve.ts';
import type { Campaign } from '../platform/ledger/campaigns.ts';
import { type Ledger, openLedger } from '../platform/ledger/ledger.ts';
import { campaignState, isBusy } from '../remediation/state.ts';
import { listen } from './control.ts';
import { type DevServer, type Ports, startDevServer } from './dev-server.ts';
import { ensureServerBinary } from './server-binary.ts';
import { StepThreads } from './threads.ts';
import type { CreateWorker } from './worker.ts';

const HOUSEKEEPING_MS = 1000;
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

async function startEmbedded({ cache }: Ledger, { home, env, notify }: EngineOptions): Promise<DevServer> {
  const server = await startDevServer(await ensureServerBinary(env, notify), home, cache.get<Ports>('engine', 'ports'));
  cache.set('engine', 'ports', server.ports);
  return server;
}

/** A repository's activities must run where its checkout and ledger are, so each ledger has its own queue. */
function taskQueueOf(ledger: Ledger, wanted?: string): string {
  const last = ledger.engine.get('task-queue');
  const queue = wanted ?? last ?? `remedy-${randomBytes(6).toString('hex')}`;
  if (queue === last) return queue;
  if (last && ledger.campaigns.unfinished().length + ledger.series.live().length > 0)
    throw new SetupError(`Campaigns are open on the task queue ${last}. End them before moving to ${queue}.`);
  ledger.engine.set('task-queue', queue);
  return queue;
}

/** Whether a campaign is at work, or a review, a pace or a schedule has a timer running. */
function hasWork(ledger: Ledger): boolean {
  const needsEngine = (campaign: Campaign): boolean =>
    campaign.isVerifying ||
    isBusy(campaignState(ledger, campaign)) ||
    !!ledger.queues.get(campaign.id)?.isTimed ||
    ledger.reviews.ofCampaign(campaign.id).some(({ end }) => !end);
  return ledger.campaigns.unfinished().some(needsEngine) || ledger.series.live().some(({ paused }) => !paused);
}

/**
 * Runs the engine until it is stopped or idle. The caller holds the engine's lock, and ends the process afterwards:
 * stopping is the same as crashing, so recovery has one path. Only a host's process lives on.
 */
export async function runEngine(options: EngineOptions): Promise<void> {
  const { home, env, foreground, notify, host } = options;
  await using resources = new AsyncDisposableStack();
  const ledger = openLedger(home);
  const taskQueue = taskQueueOf(ledger, host?.taskQueue);
  const server = resources.use(env.TEMPORAL_ADDRESS ? undefined : await startEmbedded(ledger, options));
  const threads = resources.use(new StepThreads(home, taskQueue));

  // The SDK and the first thread load while the server starts.
  const loading = Promise.all([threads.callerFor('')('names'), import('./serve.ts'), server?.listening]);
  const [names, { serveTemporal }] = await loading;
  const stopping = Promise.withResolvers<void>();
  const stop = (): void => stopping.resolve();
  const parts = { ...options, ledger, taskQueue, server, threads, names, stop };
  const { client, workers, operations, runner } = await serveTemporal(parts, resources);

  let lastNeeded = Date.now();
  const markNeeded = (): void => {
    lastNeeded = Date.now();
  };
  const control = await listen(home, operations, markNeeded);
  resources.defer(() => void control.close());
  const idleMs = foreground ? Infinity : 1000 * Number(env.REMEDY_IDLE_SECONDS || DEFAULT_IDLE_SECONDS);
  const keepHouse = (): void => {
    const hasHome = fs.existsSync(home);
    if (hasHome) keepReserve(home);
    if (hasHome && Date.now() - lastNeeded < idleMs) return;
    if (hasHome && (threads.isBusy || runner.retries.size || hasWork(ledger))) markNeeded();
    else stop();
  };
  resources.use(setInterval(keepHouse, HOUSEKEEPING_MS));

  if (!host) for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, stop);
  const { address, webUi } = operations.info();
  notify(`Serving task queue ${taskQueue} on ${address}${webUi ? `; Temporal's Web UI is at ${webUi}` : ''}`);
  host?.onServing({ client, taskQueue, stop });
  const serverDied = server?.exited.then(() => Promise.reject(new SetupError('The Temporal server exited')));
  await Promise.race([stopping.promise, workers.run(), ...(serverDied ? [serverDied] : [])]);
}
