import { type ChildProcess, fork } from 'node:child_process';
import os from 'node:os';
import { SetupError } from '../../contracts/errors.js';
import type { Source, SyntaxFault } from './dialects.js';

type Faults = (SyntaxFault | undefined)[];

const BATCH_BYTES = 1 << 20;
const MOST_PROCESSES = 4;
const TIMEOUT_MS = 120_000;

// They end with this process, when their channel closes.
const idle: ChildProcess[] = [];

function start(): ChildProcess {
  const options = { serialization: 'advanced', stdio: 'ignore', env: {}, execArgv: [] as string[] } as const;
  const child = fork(new URL('./parser-process.js', import.meta.url), options);
  child.on('error', () => {}).unref();
  child.channel?.unref();
  return child;
}

/** Undefined when the process died of them. */
function parseInProcess(sources: readonly Source[]): Promise<Faults | undefined> {
  let child = idle.pop() ?? start();
  if (!child.connected) child = start();
  return new Promise((resolve) => {
    // The timer also keeps this process alive until the answer comes.
    const timer = setTimeout(() => child.kill('SIGKILL'), TIMEOUT_MS);
    const finish = (faults?: Faults): void => {
      clearTimeout(timer);
      child.off('message', finish).off('disconnect', finish);
      if (faults) idle.push(child);
      resolve(faults);
    };
    child.on('message', finish).on('disconnect', finish).send(sources);
  });
}

async function parseBatch(sources: readonly Source[]): Promise<Faults> {
  const faults = await parseInProcess(sources);
  if (faults) return faults;
  if (sources.length > 1) {
    const half = sources.length >> 1;
    return [...(await parseBatch(sources.slice(0, half))), ...(await parseBatch(sources.slice(half)))];
  }
  // A parser that cannot even start must not pass for one that the old file defeats too.
  if (!(await parseInProcess(sources.map((source) => ({ ...source, bytes: new Uint8Array() })))))
    throw new SetupError(`The parser for ${sources[0]?.path} does not run on this machine. Install Remedy again`);
  return [{ message: 'the parser gave up on it', line: 1 }];
}

/** The first syntax error of each source, in order. */
export async function parseAll(sources: readonly Source[]): Promise<Faults> {
  const batches: Source[][] = [];
  let room = 0;
  for (const source of sources) {
    if (room <= 0) {
      batches.push([]);
      room = BATCH_BYTES;
    }
    batches.at(-1)?.push(source);
    room -= source.bytes.length;
  }
  const results: Faults[] = [];
  const queue = batches.entries();
  const work = async (): Promise<void> => {
    for (const [index, batch] of queue) results[index] = await parseBatch(batch);
  };
  await Promise.all(Array.from({ length: Math.min(os.availableParallelism(), MOST_PROCESSES) }, work));
  return results.flat();
}
