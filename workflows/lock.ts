// A lock as a workflow: plans queue for a checkout or a worktree, and get it in turn.
import {
  CancellationScope,
  continueAsNew,
  defineSignal,
  getExternalWorkflowHandle,
  setHandler,
  startChild,
  uuid4,
  workflowInfo,
} from '@temporalio/workflow';
import { DETACHED, isDelivered, type Timer, unlessRunning, waitUntil } from './messages.ts';

/** One request for a lock. It names a run, so that it lapses when that run is terminated. */
interface Ticket {
  id: string;
  workflowId: string;
  runId: string;
}

const requestSignal = defineSignal<[Ticket]>('request');
const releaseSignal = defineSignal<[id: string]>('release');
const grantedSignal = defineSignal<[id: string]>('granted');

const CHECK_HOLDER: Timer = { name: 'See whether the holder still runs', milliseconds: 30_000 };
const ASK_AGAIN: Timer = { name: 'Ask for the lock again', milliseconds: 300_000 };

/** The first ticket in the queue holds the lock. The workflow ends when nobody wants it. */
export async function lock(queue: Ticket[]): Promise<void> {
  let hasChanged = queue.length > 1;
  const remove = (id: string): void => {
    queue = queue.filter((ticket) => ticket.id !== id);
    hasChanged = true;
  };
  setHandler(releaseSignal, remove);
  setHandler(requestSignal, (ticket) => {
    if (!queue.some(({ id }) => id === ticket.id)) queue.push(ticket);
    hasChanged = true;
  });

  while (queue.length) {
    await waitUntil(() => hasChanged, queue.length > 1 ? CHECK_HOLDER : undefined);
    hasChanged = false;
    const [holder] = queue;
    if (!holder) return;
    // Telling a holder again does no harm, and shows whether it still runs.
    const run = getExternalWorkflowHandle(holder.workflowId, holder.runId);
    if (!(await isDelivered(run.signal(grantedSignal, holder.id)))) remove(holder.id);
    if (!hasChanged && workflowInfo().continueAsNewSuggested) await continueAsNew<typeof lock>(queue);
  }
}

/** Waits for a lock, which is held until the result is disposed of. */
export async function acquireLock(name: string): Promise<AsyncDisposable> {
  const { workflowId, runId } = workflowInfo();
  const ticket: Ticket = { id: uuid4(), workflowId, runId };
  const lockId = `lock/${name}`;
  const running = getExternalWorkflowHandle(lockId);
  const release = async (): Promise<void> => {
    await CancellationScope.nonCancellable(() => isDelivered(running.signal(releaseSignal, ticket.id)));
  };
  let isGranted = false;
  setHandler(grantedSignal, (id) => {
    isGranted ||= id === ticket.id;
  });

  try {
    // Whoever starts the lock's workflow holds the lock. The others join its queue.
    while (!isGranted) {
      if (await unlessRunning(startChild(lock, { ...DETACHED, workflowId: lockId, args: [[ticket]] }))) break;
      if (await isDelivered(running.signal(requestSignal, ticket))) await waitUntil(() => isGranted, ASK_AGAIN);
    }
  } catch (error) {
    await release();
    throw error;
  }
  return { [Symbol.asyncDispose]: release };
}
