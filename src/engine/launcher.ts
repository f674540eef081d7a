// Starts, replaces and stops the background engine, and calls it.
import { type ChildProcess, spawn, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { SetupError } from '../core/index.ts';
import type { Result } from '../core/rpc.ts';
import { ENGINE_PROGRAM, installedBuild, UPGRADE_PROGRAM } from '../platform/process/installation.ts';
import { withAbsoluteFiles } from './connection.ts';
import { ALREADY_RUNNING, EngineGone, type EngineInfo, engineIn, targetOf, tryEngineLock } from './control.ts';
import type { EngineOperations } from './operations.ts';

const POLL_MS = 15;
const START_TIMEOUT_MS = 120_000;
const STOP_TIMEOUT_MS = 60_000;
// A free port can be taken before the server binds it.
const START_ATTEMPTS = 3;
const LONGEST_LOG_BYTES = 2 ** 20;
// Enough threads for a batch of file syncs to share the file system's commits.
const FILE_THREADS = '32';
// Planning makes many objects that live long: a roomy young generation copies them less often. By default the old one
// stops at a few GiB whatever the machine has, which a plan of a million fixes can need.
const HEAP_MIB = Math.floor((0.75 * os.totalmem()) / 2 ** 20);
const HEAP_FLAGS = ['--min-semi-space-size=32', '--max-semi-space-size=32', `--max-old-space-size=${HEAP_MIB}`];

export type Host = { home: string; env: NodeJS.ProcessEnv; notify(message: string): void };

export async function runningEngine(home: string): Promise<EngineInfo | undefined> {
  try {
    return await engineIn(home)('info');
  } catch (error) {
    if (error instanceof EngineGone) return undefined;
    throw error;
  }
}

function isLockFree(home: string): boolean {
  using lock = tryEngineLock(home);
  return lock !== undefined;
}

/** Stops the engine and waits until it has gone. False if none was running. */
export async function stopEngine(home: string): Promise<boolean> {
  const deadline = Date.now() + STOP_TIMEOUT_MS;
  let asked: number | undefined;
  while (!isLockFree(home)) {
    const engine = await runningEngine(home);
    // Another command has already started the next one.
    if (asked && engine && engine.pid !== asked) break;
    if (engine && !asked) await engineIn(home)('stop').catch(() => {});
    asked ??= engine?.pid;
    if (Date.now() > deadline) throw new SetupError(`The engine did not stop. See ${logOf(home)}`);
    await sleep(POLL_MS);
  }
  return asked !== undefined;
}

/** Takes the engine's lock, from a background engine if need be. */
export async function takeOver(home: string): Promise<Disposable> {
  const running = await runningEngine(home);
  if (running?.foreground) throw new SetupError(`Process ${running.pid} is already serving ${home}`);
  for (; ; await stopEngine(home)) {
    const lock = tryEngineLock(home);
    if (lock) return lock;
  }
}

/** Lets a ledger of an older format be migrated. An engine that still uses it is replaced, which also migrates it. */
export function excludeOldEngine(home: string, env: NodeJS.ProcessEnv): Disposable | undefined {
  const lock = tryEngineLock(home);
  if (lock) return lock;
  // The ledger is opened synchronously, so another process does the waiting.
  const { status, stderr } = spawnSync(process.execPath, [UPGRADE_PROGRAM], { env: { ...env, REMEDY_HOME: home } });
  if (status !== 0) throw new SetupError(`${stderr}`.trim());
  return undefined;
}

const logOf = (home: string): string => path.join(home, 'engine.log');

async function spawnEngine({ home, env, notify }: Host): Promise<{ child: ChildProcess; output: () => string }> {
  const installer = env.TEMPORAL_ADDRESS ? undefined : await import('./server-binary.ts');
  const binary = await installer?.ensureServerBinary(env, notify);
  const own = { REMEDY_HOME: home, REMEDY_TEMPORAL_BIN: binary };
  const size = fs.statSync(logOf(home), { throwIfNoEntry: false })?.size ?? 0;
  const log = fs.openSync(logOf(home), size > LONGEST_LOG_BYTES ? 'w' : 'a');
  const start = fs.fstatSync(log).size;
  const child = spawn(process.execPath, [...HEAP_FLAGS, ENGINE_PROGRAM], {
    // The shell's folder may be deleted while the engine runs.
    cwd: home,
    env: { UV_THREADPOOL_SIZE: FILE_THREADS, ...withAbsoluteFiles(env), ...own },
    detached: true,
    stdio: ['ignore', log, log],
  });
  child.unref();
  fs.closeSync(log);
  return { child, output: () => fs.readFileSync(logOf(home)).subarray(start).toString().trim().slice(-1000) };
}

/** The engine that serves this home, started or replaced if need be. */
export async function ensureEngine(host: Host): Promise<EngineInfo> {
  const { home, env } = host;
  let deadline: number | undefined;
  let spawned: Awaited<ReturnType<typeof spawnEngine>> | undefined;
  const mostFailures = env.TEMPORAL_ADDRESS ? 1 : START_ATTEMPTS;
  for (let failures = 0; ; await sleep(POLL_MS)) {
    const engine = await runningEngine(home);
    if (engine?.build === installedBuild().id && engine.target === targetOf(env)) return engine;
    if (engine?.foreground)
      throw new SetupError(
        `\`remedy serve\` (process ${engine.pid}) runs another version, or with another TEMPORAL_ADDRESS. Restart it.`,
      );
    if (engine) await stopEngine(home);
    const isStarting = spawned?.child.exitCode === null && spawned.child.signalCode === null;
    if (spawned && !isStarting) {
      const hasFailed = spawned.child.exitCode !== ALREADY_RUNNING;
      if (hasFailed && ++failures === mostFailures)
        throw new SetupError(`The engine did not start. ${spawned.output()}`);
      spawned = undefined;
    }
    if (!spawned && isLockFree(home)) spawned = await spawnEngine(host);
    deadline ??= Date.now() + START_TIMEOUT_MS;
    if (Date.now() > deadline) throw new SetupError(`The engine did not start in time. See ${logOf(home)}`);
  }
}

/** Calls the engine, starting it first, and again should it die meanwhile. Every operation can be repeated. */
export async function ask<Name extends keyof EngineOperations>(
  host: Host,
  operation: Name,
  ...args: Parameters<EngineOperations[Name]>
): Promise<Result<EngineOperations[Name]>> {
  for (let attempt = 1; ; attempt++) {
    await ensureEngine(host);
    try {
      return await engineIn(host.home)(operation, ...args);
    } catch (error) {
      if (attempt === START_ATTEMPTS)
        throw error instanceof EngineGone ? new SetupError(`The engine keeps ending. See ${logOf(host.home)}`) : error;
    }
  }
}
