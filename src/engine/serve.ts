// Connects the engine to Temporal. This is the part of the engine that loads Temporal's SDK.
import { messageOf, sharedQueueOf } from '../core/index.ts';
import { ledgerChannel } from '../platform/ledger/changes.ts';
import type { Ledger } from '../platform/ledger/ledger.ts';
import { installedBuild } from '../platform/process/installation.ts';
import { StepRunner } from './activities.ts';
import { connect, prepareCluster, prepareEmbedded } from './cluster.ts';
import { clusterOf } from './connection.ts';
import { targetOf } from './control.ts';
import type { DevServer } from './dev-server.ts';
import type { EngineOptions } from './engine.ts';
import { Changes, operationsOf } from './operations.ts';
import { reconcile } from './reconcile.ts';
import { ScheduleSync } from './schedules.ts';
import type { StepThreads } from './threads.ts';
import { createWorkers, standalone } from './worker.ts';
import { WorkflowClient } from './workflow-client.ts';

interface Parts extends EngineOptions {
  ledger: Ledger;
  taskQueue: string;
  server?: DevServer;
  threads: StepThreads;
  /** The names of the activities. */
  names: string[];
  stop(): void;
}

export async function serveTemporal(parts: Parts, resources: AsyncDisposableStack) {
  const { home, env, ledger, taskQueue, server, threads, host, foreground, notify, stop } = parts;
  const target = server ? { address: server.address, namespace: 'default' } : clusterOf(env);
  const client = await connect(target);
  const searchable = await (server ? prepareEmbedded(client) : prepareCluster(client));
  const workflows = new WorkflowClient(client, { taskQueue, searchable });

  const changes = new Changes();
  const channel = resources.adopt(ledgerChannel(home), (opened) => opened.close());
  channel.onmessage = changes.announce;
  const runner = new StepRunner({ home, env, ledger, threads, onChange: changes.announce });
  const createWorker = host?.createWorker ?? standalone(env.REMEDY_METRICS);
  const creating = createWorkers(target, taskQueue, runner.activities(parts.names), createWorker);
  const [workers] = await Promise.all([creating, reconcile(workflows, ledger)]);
  if (host) resources.defer(async () => void (await Promise.all([workers.shutDown(), client.connection.close()])));

  const shared = new Map<string, Promise<unknown>>();
  const report = (what: string) => (error: unknown) => notify(`Cannot ${what}: ${messageOf(error)}`);
  const share = (queue: string): void =>
    void shared.getOrInsertComputed(queue, () => workers.share(queue).catch(report(`poll ${queue}`)));
  const schedules = new ScheduleSync(client, ledger, { taskQueue, searchable, share: server ? undefined : share });
  if (parts.joins) share(sharedQueueOf(parts.joins));
  for (const { id } of ledger.series.live()) await schedules.sync(id).catch(report(`resume ${id}`));

  const { address, namespace } = target;
  const own = { pid: process.pid, build: installedBuild().id, foreground, target: targetOf(env) };
  const webUi = server?.webUi ?? env.REMEDY_TEMPORAL_UI;
  const info = { ...own, address, namespace, taskQueue, webUi, serverPid: server?.pid };
  const operations = operationsOf({ info, ledger, workflows, schedules, runner, changes, stop });
  return { client, workers, runner, operations };
}
