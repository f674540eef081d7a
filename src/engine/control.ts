// How commands reach the engine: one JSON request and one reply over a socket that only this user can open.
// It carries what must not be stored or pass through Temporal, and spares each command loading Temporal's client.
import fs from 'node:fs';
import net from 'node:net';
import os from 'node:os';
import path from 'node:path';
import { messageOf, SetupError } from '../core/errors.ts';
import { sha256 } from '../core/hash.ts';
import type { SignedDecision } from '../core/model/decision.ts';
import type { WorkflowEvent } from './temporal-history.ts';

const LONGEST_SOCKET_PATH = 100;

export interface EngineInfo {
  pid: number;
  build: string;
  /** Started by `remedy serve`. */
  foreground: boolean;
  /** TEMPORAL_ADDRESS and namespace, or `embedded`. */
  target: string;
  address: string;
  namespace: string;
  taskQueue: string;
  webUi?: string;
  serverPid?: number;
}

export interface Operations {
  info(): Promise<EngineInfo>;
  /** Sees that the campaign runs, and that its commands get this environment. */
  drive(campaign: string, env: NodeJS.ProcessEnv): Promise<void>;
  signal(plan: string, decision?: SignedDecision): Promise<boolean>;
  cancel(campaign: string): Promise<void>;
  pause(campaign: string, paused: boolean): Promise<void>;
  /** Sees that a series' schedule and round are as the ledger says, and that its commands get this environment. */
  conduct(series: string, env: NodeJS.ProcessEnv): Promise<void>;
  history(workflowId: string): Promise<WorkflowEvent[]>;
  stop(): Promise<void>;
}

/** No engine listens, or it ended before it answered. */
export class EngineGone extends Error {
  override readonly name = 'EngineGone';
}

export function targetOf(env: NodeJS.ProcessEnv): string {
  return env.TEMPORAL_ADDRESS ? `${env.TEMPORAL_ADDRESS}/${env.TEMPORAL_NAMESPACE || 'default'}` : 'embedded';
}

function socketPath(home: string): string {
  const usual = path.join(home, 'engine.sock');
  if (Buffer.byteLength(usual) <= LONGEST_SOCKET_PATH) return usual;
  // Not os.tmpdir(): shells with different TMPDIRs must agree.
  const folder = `/tmp/remedy-${os.userInfo().uid}`;
  fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
  const stats = fs.lstatSync(folder);
  if (!stats.isDirectory() || stats.uid !== os.userInfo().uid || stats.mode & 0o077) {
    throw new SetupError(`REMEDY_HOME is too long a path for a socket, and ${folder} is not private to you`);
  }
  return path.join(folder, `${sha256(home).slice(0, 32)}.sock`);
}

function readAll(socket: net.Socket): Promise<string> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    socket.on('data', (chunk: Buffer) => chunks.push(chunk));
    socket.once('end', () => resolve(Buffer.concat(chunks).toString()));
    socket.on('error', reject);
  });
}

export async function call<Name extends keyof Operations>(
  home: string,
  operation: Name,
  ...args: Parameters<Operations[Name]>
): Promise<Awaited<ReturnType<Operations[Name]>>> {
  const socket = net.connect(socketPath(home));
  socket.end(JSON.stringify({ operation, args }));
  const reply = await readAll(socket)
    .then((text) => JSON.parse(text))
    .catch((error: unknown) => {
      throw new EngineGone(messageOf(error));
    });
  if ('error' in reply) throw new SetupError(`The engine could not ${operation}: ${reply.error}`);
  return reply.result;
}

/** The caller must hold the engine's lock, since this replaces a dead engine's socket. */
export async function listen(home: string, operations: Operations, onRequest: () => void): Promise<net.Server> {
  const answer = async (socket: net.Socket): Promise<unknown> => {
    const { operation, args } = JSON.parse(await readAll(socket)) as { operation: keyof Operations; args: unknown[] };
    onRequest();
    return (operations[operation] as (...values: unknown[]) => Promise<unknown>)(...args);
  };
  const server = net.createServer({ allowHalfOpen: true }, (socket) => {
    answer(socket).then(
      (result) => socket.end(JSON.stringify({ result })),
      (error: unknown) => socket.end(JSON.stringify({ error: messageOf(error) })),
    );
  });
  const file = socketPath(home);
  fs.rmSync(file, { force: true });
  await new Promise<void>((resolve, reject) => server.once('error', reject).listen(file, resolve));
  return server;
}
