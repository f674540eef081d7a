// The threads that activities run in. While a campaign has a step running, that thread serves no other campaign.
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { MessageChannel, Worker } from 'node:worker_threads';
import { PassingFault } from '../core/index.ts';
import { type Caller, callerOver, type Reply, type RpcRequest } from '../core/rpc.ts';
import { STEP_THREAD } from '../platform/process/installation.ts';
import { removeFoldersOf } from '../platform/scratch/folders.ts';
import type { ThreadOperations } from './step-thread.ts';

// Past this many, campaigns share threads.
const MOST_THREADS = 8;
const IDLE_MS = 10 * 60_000;

interface Thread {
  worker: Worker;
  /** The campaign of each call that is running. */
  calls: string[];
  /** The campaign that it served last, whose plans it still holds in memory. */
  last?: string;
  retirement?: NodeJS.Timeout;
  ended: Promise<never>;
}

export class StepThreads {
  private threads: Thread[] = [];
  private readonly home: string;
  private readonly taskQueue: string;

  constructor(home: string, taskQueue: string) {
    this.home = home;
    this.taskQueue = taskQueue;
  }

  get isBusy(): boolean {
    return this.threads.some(({ calls }) => calls.length > 0);
  }

  private start(): Thread {
    const { home, taskQueue } = this;
    // The temporary folder of the shell that started the engine may not outlast that shell.
    const TMPDIR = path.join(home, 'tmp');
    fs.mkdirSync(TMPDIR, { recursive: true });
    const worker = new Worker(STEP_THREAD, { workerData: { home, taskQueue }, env: { ...process.env, TMPDIR } });
    const ended = once(worker, 'exit').then(() => Promise.reject(new PassingFault("The step's thread ended")));
    const thread: Thread = { worker, calls: [], ended };
    ended.catch(() => this.forget(thread));
    this.threads.push(thread);
    return thread;
  }

  private forget(thread: Thread): void {
    this.threads = this.threads.filter((each) => each !== thread);
  }

  private threadFor(campaign: string): Thread {
    const idle = this.threads.filter(({ calls }) => !calls.length);
    const own =
      this.threads.find(({ calls }) => calls.includes(campaign)) ?? idle.find(({ last }) => last === campaign);
    const free = own ?? idle[0];
    if (free) return free;
    if (this.threads.length < MOST_THREADS) return this.start();
    return this.threads.reduce((least, each) => (each.calls.length < least.calls.length ? each : least));
  }

  private send({ worker, ended }: Thread, request: RpcRequest, signal?: AbortSignal): Promise<Reply> {
    const { port1, port2 } = new MessageChannel();
    worker.postMessage({ request, port: port2 }, [port2]);
    signal?.addEventListener('abort', () => port1.postMessage('cancel'));
    return new Promise<Reply>((resolve, reject) => {
      port1.once('message', resolve).once('close', () => ended.catch(reject));
    }).finally(() => port1.close());
  }

  /** Calls into the thread that is to serve this campaign now. */
  callerFor(campaign: string, signal?: AbortSignal): Caller<ThreadOperations> {
    return callerOver(async (request) => {
      const thread = this.threadFor(campaign);
      clearTimeout(thread.retirement);
      thread.calls.push(campaign);
      thread.last = campaign;
      try {
        return await this.send(thread, request, signal);
      } finally {
        thread.calls.splice(thread.calls.indexOf(campaign), 1);
        if (!thread.calls.length) thread.retirement = setTimeout(() => this.retire(thread), IDLE_MS).unref();
      }
    });
  }

  /** Gives an idle thread's memory back. */
  private retire(thread: Thread): void {
    this.forget(thread);
    this.send(thread, { operation: 'exit', args: [] }).catch(() => {});
  }

  async [Symbol.asyncDispose](): Promise<void> {
    const ids = this.threads.map(({ worker }) => worker.threadId);
    await Promise.all(this.threads.map(({ worker }) => worker.terminate()));
    await Promise.all(ids.map((id) => removeFoldersOf(this.home, id)));
  }
}
