// How commands reach the engine: one request and one reply over a socket that only this user can open.
// It carries what must not be stored or pass through Temporal, and spares each command loading Temporal's client.
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import os from 'node:os';
import path from 'node:path';
import { messageOf, SetupError, sha256 } from '../core/index.ts';
import { answer, type Caller, callerOver, type Reply, type RpcRequest } from '../core/rpc.ts';
import { tryLock } from '../platform/ledger/database.ts';
import type { EngineOperations } from './operations.ts';

const LONGEST_SOCKET_PATH = 100;

export interface EngineInfo {
  pid: number;
  build: string;
  /** Set when `remedy serve` or another program runs it. */
  foreground: boolean;
  /** TEMPORAL_ADDRESS with the namespace, or `embedded`. */
  target: string;
  address: string;
  namespace: string;
  taskQueue: string;
  webUi?: string;
  serverPid?: number;
  /** How many shells' environments it holds. */
  environments: number;
}

export type Engine = Caller<EngineOperations>;

/** No engine listens, or it ended before it answered. */
export class EngineGone extends Error {
  override readonly name = 'EngineGone';
}

/** The exit status of a background engine that found another one running. */
export const ALREADY_RUNNING = 75;

/** One engine at a time serves a home. Undefined if another holds the lock. */
export const tryEngineLock = (home: string): Disposable | undefined => tryLock(path.join(home, 'engine.lock'));

export const targetOf = (env: NodeJS.ProcessEnv): string =>
  env.TEMPORAL_ADDRESS ? `${env.TEMPORAL_ADDRESS}/${env.TEMPORAL_NAMESPACE || 'default'}` : 'embedded';

function socketPath(home: string): string {
  const usual = path.join(home, 'engine.sock');
  if (Buffer.byteLength(usual) <= LONGEST_SOCKET_PATH) return usual;
  // Shells with different TMPDIRs must agree, so this is not os.tmpdir().
  const folder = `/tmp/remedy-${os.userInfo().uid}`;
  fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
  const stats = fs.lstatSync(folder);
  if (!stats.isDirectory() || stats.uid !== os.userInfo().uid || stats.mode & 0o077)
    throw new SetupError(`REMEDY_HOME is too long a path for a socket, and ${folder} is not private to you`);
  return path.join(folder, `${sha256(home).slice(0, 32)}.sock`);
}

async function readJson<T>(socket: net.Socket): Promise<T> {
  let text = '';
  socket.setEncoding('utf8').on('data', (chunk) => {
    text += chunk;
  });
  await once(socket, 'end');
  return JSON.parse(text) as T;
}

/** @param signal gives up on the calls that are still open */
export function engineIn(home: string, signal?: AbortSignal): Engine {
  return callerOver((request) => {
    const socket = net.connect({ path: socketPath(home), signal }).on('error', () => {});
    socket.end(JSON.stringify(request));
    return readJson<Reply>(socket).catch((error: unknown) => Promise.reject(new EngineGone(messageOf(error))));
  });
}

/** The caller must hold the engine's lock, since this replaces a dead engine's socket. */
export async function listen(home: string, operations: EngineOperations, onRequest: () => void): Promise<net.Server> {
  const server = net.createServer({ allowHalfOpen: true }, (socket) => {
    onRequest();
    // A command that has gone needs no reply.
    readJson<RpcRequest>(socket.on('error', () => {}))
      .then(async (request) => socket.end(JSON.stringify(await answer(operations, request))))
      .catch(() => socket.destroy());
  });
  const file = socketPath(home);
  fs.rmSync(file, { force: true });
  await once(server.listen(file), 'listening');
  return server;
}
