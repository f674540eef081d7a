import { type ChildProcess, spawn } from 'node:child_process';
import { codeOf } from '../../core/index.ts';

// Descriptor 3 is a pipe from this process. It closes however this process dies, and the watcher then kills the group.
const WATCHED = '(read _ <&3; kill -s KILL 0) </dev/null >/dev/null 2>&1 & exec "$@" 3<&-';

type Stream = 'ignore' | 'pipe' | number;

export interface GroupOptions {
  cwd?: string;
  env: NodeJS.ProcessEnv;
  stdio: [Stream, Stream, Stream];
}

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
