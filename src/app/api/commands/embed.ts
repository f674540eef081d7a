// Runs the engine inside a Temporal worker of the caller's.
import type { Client } from '@temporalio/client';
import { runEngine } from '../../../engine/engine.ts';
import { takeOver } from '../../../engine/launcher.ts';
import type { CreateWorker } from '../../../engine/worker.ts';
import type { Project } from '../project.ts';

export interface EmbedOptions {
  /** Makes the worker from these options, its own, and code that exports `remedy-engine/workflows`. Remedy runs it. */
  createWorker: CreateWorker;
  /** No other worker may poll it, since Remedy's activities need this machine's ledger. By default, the ledger's own. */
  taskQueue?: string;
}

export interface EmbeddedEngine {
  /** Connected to the server that the worker polls. */
  client: Client;
  taskQueue: string;
  /** Settles once the worker has been shut down, by whatever means. It rejects if the engine fails. */
  ended: Promise<void>;
  /** Campaigns resume under the next engine. */
  stop(): Promise<void>;
}

/** Serves every repository of the project's REMEDY_HOME from a worker of the caller's, in place of a background engine. */
export async function embed({ home, env, notify }: Project, options: EmbedOptions): Promise<EmbeddedEngine> {
  const lock = await takeOver(home);
  return new Promise((resolve, reject) => {
    const ended: Promise<void> = runEngine({
      home,
      env,
      notify,
      foreground: true,
      host: {
        ...options,
        onServing: ({ stop, ...engine }) =>
          resolve({
            ...engine,
            ended,
            stop() {
              stop();
              return ended;
            },
          }),
      },
    }).finally(() => lock[Symbol.dispose]());
    ended.catch(reject);
  });
}
