// Runs the user's commands, in a process group that cannot outlive Remedy.
import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { codeOf } from '../../core/index.ts';

const KEPT_OUTPUT_BYTES = 32_768;
// A process that left the group can hold the pipes open for ever.
const PIPE_GRACE_MS = 1000;

export interface CommandOptions {
  cwd: string;
  env: NodeJS.ProcessEnv;
  timeoutSeconds: number;
  signal?: AbortSignal;
  /** Descriptors that take the place of an empty input and of the captured output. */
  stdin?: number;
  stdout?: number;
  stderr?: number;
}

export interface CommandResult {
  /** Null when the command was killed. */
  exitCode: number | null;
  /** "exited 1", "timed out after 60 s". */
  ending: string;
  /** The start and the end of what it printed. */
  output: string;
  milliseconds: number;
}

/** Keeps memory flat under a command that floods its output. */
class OutputExcerpt {
  private head = Buffer.alloc(0);
  private tail = Buffer.alloc(0);
  private total = 0;

  add(chunk: Buffer): void {
    const room = KEPT_OUTPUT_BYTES - this.head.length;
    if (room > 0) this.head = Buffer.concat([this.head, chunk.subarray(0, room)]);
    this.tail = Buffer.concat([this.tail, chunk.subarray(room)]).subarray(-KEPT_OUTPUT_BYTES);
    this.total += chunk.length;
  }

  toString(): string {
    const omitted = this.total - this.head.length - this.tail.length;
    if (!omitted) return Buffer.concat([this.head, this.tail]).toString();
    return `${this.head}\n[${omitted} bytes omitted]\n${this.tail}`;
  }
}

/** Runs a user's shell command to its end, its timeout or the signal. Its process group ends with it. */
export async function runCommand(command: string, options: CommandOptions): Promise<CommandResult> {
  const { cwd, env, timeoutSeconds, signal, stdin = 'ignore', stdout = 'pipe', stderr = 'pipe' } = options;
  signal?.throwIfAborted();
  const started = performance.now();
  const stdio: GroupOptions['stdio'] = [stdin, stdout, stderr];
  const child = spawnInGroup(['/bin/sh', '-c', command], { cwd, env: commandEnvironment(env), stdio });
  const output = new OutputExcerpt();
  for (const stream of [child.stdout, child.stderr]) stream?.on('data', (chunk: Buffer) => output.add(chunk));

  let timedOut = false;
  const kill = (): void => killGroup(child);
  const timer = setTimeout(() => {
    timedOut = true;
    kill();
  }, timeoutSeconds * 1000);
  signal?.addEventListener('abort', kill);
  try {
    const closed = new Promise((resolve) => child.once('close', resolve));
    const [exitCode, killedBy] = (await once(child, 'exit')) as [number | null, string | null];
    await Promise.race([closed, sleep(PIPE_GRACE_MS, undefined, { ref: false })]);
    signal?.throwIfAborted();
    const killed = timedOut ? `timed out after ${timeoutSeconds} s` : `was killed by ${killedBy}`;
    const ending = exitCode === null ? killed : `exited ${exitCode}`;
    return { exitCode, ending, output: output.toString(), milliseconds: Math.round(performance.now() - started) };
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener('abort', kill);
    for (const stream of child.stdio) stream?.destroy();
  }
}

// Remedy's and Temporal's settings hold credentials, and an SSH agent can sign a decision.
const WITHHELD = /^(REMEDY_|TEMPORAL_|SSH_AUTH_SOCK$|SSH_AGENT_PID$)/;
// A forge's token can push, comment and approve.
const FORGE_TOKEN = /^(GH|GITHUB|GITEA|FORGEJO)(_ENTERPRISE)?_TOKEN$/;

/** The environment for a user's command: their own, less whatever would let it act as Remedy or as an approver. */
export const commandEnvironment = (env: NodeJS.ProcessEnv): NodeJS.ProcessEnv =>
  Object.fromEntries(Object.entries(env).filter(([name]) => !WITHHELD.test(name) && !FORGE_TOKEN.test(name)));

// Descriptor 3 is a pipe from this process. It closes however this process dies, and the watcher then kills the group.
const WATCHED = '(read _ <&3; kill -s KILL 0) </dev/null >/dev/null 2>&1 & exec "$@" 3<&-';

type Stream = 'ignore' | 'pipe' | number;

export type GroupOptions = { cwd?: string; env: NodeJS.ProcessEnv; stdio: [Stream, Stream, Stream] };

/** Starts a program in a process group of its own that outlives neither the program nor this process. */
export function spawnInGroup(argv: readonly string[], { stdio, ...options }: GroupOptions): ChildProcess {
  const args = ['-c', WATCHED, 'sh', ...argv];
  const child = spawn('/bin/sh', args, { ...options, detached: true, stdio: [...stdio, 'pipe'] });
  child.once('exit', () => killGroup(child));
  return child;
}

export function killGroup({ pid }: ChildProcess): void {
  try {
    if (pid) process.kill(-pid, 'SIGKILL');
  } catch (error) {
    if (codeOf(error) !== 'ESRCH' && codeOf(error) !== 'EPERM') throw error;
  }
}
