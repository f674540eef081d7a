// Runs parsers in child processes, because deep nesting crashes a native parser and a bad file can make one hang.
import { type ChildProcess, fork } from 'node:child_process';
import path from 'node:path';
import { MessageChannel, type MessagePort, receiveMessageOnPort, Worker } from 'node:worker_threads';
import { SetupError } from '../../core/index.ts';
import { type Reply, type Result, type RpcRequest, resultOf } from '../../core/rpc.ts';
import type { Parsers } from './process.ts';

const TIMEOUT_MS = 60_000;

/** The answer of a call whose input crashed its parser, or kept it busy for too long. */
export type GaveUp = undefined;
type Args<Name extends keyof Parsers> = Parameters<Parsers[Name]>;
type Parse<Name extends keyof Parsers> = Result<Parsers[Name]> | GaveUp;

const neighbour = (name: string): URL => new URL(`./${name}${path.extname(import.meta.url)}`, import.meta.url);

// They end with this process, when their channel closes.
const idle: ChildProcess[] = [];

async function startProcess(): Promise<ChildProcess> {
  // It is detached, so that Ctrl-C does not pass for a crash.
  const options = { serialization: 'advanced', stdio: 'ignore', env: {}, detached: true } as const;
  const child = fork(neighbour('process'), { ...options, execArgv: [] });
  // A process that cannot start must not pass for one that every file defeats.
  if (!(await replyOf(child, TIMEOUT_MS))) throw new SetupError('The process for the parsers does not start');
  child.unref();
  child.channel?.unref();
  return child;
}

function replyOf(child: ChildProcess, timeoutMs: number): Promise<Reply | GaveUp> {
  return new Promise((resolve) => {
    // The timer also keeps this process alive until the reply comes.
    const timer = setTimeout(() => child.kill('SIGKILL'), timeoutMs);
    const finish = (reply?: Reply): void => {
      clearTimeout(timer);
      child.off('message', finish).off('disconnect', finish);
      resolve(reply);
    };
    child.on('message', finish).on('disconnect', finish);
  });
}

export async function sendToParser(request: RpcRequest, timeoutMs = TIMEOUT_MS): Promise<Reply> {
  const reused = idle.pop();
  const child = reused ?? (await startProcess());
  const waiting = child.connected ? replyOf(child, timeoutMs) : undefined;
  child.send(request, () => {});
  const reply = await waiting;
  if (reply) idle.push(child);
  // A process that was idle may have died of something else.
  else if (reused && !reused.killed) return sendToParser(request, timeoutMs);
  return reply ?? { result: undefined };
}

export async function callParser<Name extends keyof Parsers>(
  operation: Name,
  ...args: Args<Name>
): Promise<Parse<Name>> {
  return resultOf<never>(await sendToParser({ operation, args }));
}

let bridge: { port: MessagePort; replied: Int32Array } | undefined;

/** The same for a caller that cannot await. A thread makes the call, while this one sleeps. */
export function callParserSync<Name extends keyof Parsers>(operation: Name, ...args: Args<Name>): Parse<Name> {
  if (!bridge) {
    const { port1, port2 } = new MessageChannel();
    const replied = new Int32Array(new SharedArrayBuffer(4));
    const options = { workerData: { port: port2, replied }, transferList: [port2], execArgv: [] };
    new Worker(neighbour('bridge'), options).unref();
    bridge = { port: port1, replied };
  }
  const { port, replied } = bridge;
  Atomics.store(replied, 0, 0);
  port.postMessage({ operation, args } satisfies RpcRequest);
  Atomics.wait(replied, 0, 0, 4 * TIMEOUT_MS);
  return resultOf(receiveMessageOnPort(port)?.message ?? { error: 'The thread for the parsers does not answer' });
}
