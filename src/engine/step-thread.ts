// The program of a thread that runs activities. Planning is synchronous, and here it holds up no other campaign.
import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import type { Context } from '../../activities/context.ts';
import { ACTIVITIES } from '../../activities/index.ts';
import { isBusyDatabase, isPassing, messageOf } from '../core/index.ts';
import { answer, type RpcRequest } from '../core/rpc.ts';
import { ledgerChannel } from '../platform/ledger/changes.ts';
import { openLedger } from '../platform/ledger/ledger.ts';

export interface ActivityCall extends Pick<Context, 'workflowId' | 'activityType'> {
  input: unknown;
  /** The shells' environments by the id of their campaign or series, and the engine's own for any other. */
  environments: Record<string, NodeJS.ProcessEnv | undefined>;
  env: NodeJS.ProcessEnv;
}

export type ActivityOutcome = { value: unknown } | { cause: string; isPassing: boolean };

const { home, taskQueue } = workerData as { home: string; taskQueue: string };
const channel = ledgerChannel(home);
const ledger = openLedger(home, { onChange: () => channel.postMessage(null) });

const operationsFor = (signal: AbortSignal) => ({
  names: (): string[] => Object.keys(ACTIVITIES),
  async run({ input, environments, env, ...call }: ActivityCall): Promise<ActivityOutcome> {
    const environmentOf = (id: string): NodeJS.ProcessEnv => environments[id] ?? env;
    const context: Context = { ...call, ledger, home, taskQueue, signal, environmentOf };
    try {
      return { value: await ACTIVITIES[call.activityType as keyof typeof ACTIVITIES](context, input as never) };
    } catch (error) {
      // The engine's log keeps the stack of what may be a bug.
      if (error instanceof TypeError || error instanceof RangeError) console.error(error);
      const cause = isBusyDatabase(error) ? 'The ledger is busy: another program holds its lock' : messageOf(error);
      return { cause, isPassing: isPassing(error) };
    }
  },
  exit: (): never => process.exit(),
});

export type ThreadOperations = ReturnType<typeof operationsFor>;

// Each call has a port of its own. Any message on it cancels the call.
parentPort?.on('message', async ({ request, port }: { request: RpcRequest; port: MessagePort }) => {
  const cancellation = new AbortController();
  port.once('message', () => cancellation.abort());
  port.postMessage(await answer(operationsFor(cancellation.signal), request));
});
