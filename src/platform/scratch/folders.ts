// Makes, reuses and removes the folders of scratch copies.
import { execFile, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { threadId } from 'node:worker_threads';
import { codeOf } from '../../core/index.ts';
import type { Mirror } from './mirror.ts';

const parentIn = (home: string): string => path.join(home, 'scratch');

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === 'EPERM';
  }
}

// Go's module cache, for one, is read-only.
const removalOf = (folder: string): string[] => ['-c', 'rm -rf "$0" || { chmod -R u+rwX "$0"; rm -rf "$0"; }', folder];

export async function removeFolder(folder: string): Promise<void> {
  await promisify(execFile)('/bin/sh', removalOf(folder));
}

export function removeFolderAtExit(folder: string): void {
  spawnSync('/bin/sh', removalOf(folder));
}

/** Removes the scratch copies of processes that have died. */
async function removeLeftovers(home: string): Promise<void> {
  const parent = parentIn(home);
  if (!fs.existsSync(parent)) return;
  for (const name of fs.readdirSync(parent))
    if (!isRunning(Number.parseInt(name, 10))) await removeFolder(path.join(parent, name));
}

/** Removes the copies of a thread of this process that was stopped. */
export async function removeFoldersOf(home: string, thread: number): Promise<void> {
  for (const name of fs.globSync(`${process.pid}-${thread}-*`, { cwd: parentIn(home) }))
    await removeFolder(path.join(parentIn(home), name));
}

/** It lies in the home, since tools load code from the folders above a project, and anyone can write in /tmp. */
export async function newFolder(home: string): Promise<string> {
  await removeLeftovers(home);
  fs.mkdirSync(parentIn(home), { recursive: true });
  return fs.mkdtempSync(path.join(parentIn(home), `${process.pid}-${threadId}-`));
}

// The last copy is kept for a while: bringing it up to date costs far less than copying the dependencies again.

const KEPT_MS = 10 * 60_000;

export type CachedCopy = { folder: string; mirror: Mirror };

let kept: (CachedCopy & { key: string; timer: NodeJS.Timeout }) | undefined;

process.once('exit', () => kept && removeFolderAtExit(kept.folder));

function release(): CachedCopy | undefined {
  const cachedCopy = kept;
  clearTimeout(kept?.timer);
  kept = undefined;
  return cachedCopy;
}

function discard(): void {
  const cachedCopy = release();
  // What cannot be removed now is a leftover once this process has ended.
  if (cachedCopy) removeFolder(cachedCopy.folder).catch(() => {});
}

export const takeCachedCopy = (key: string): CachedCopy | undefined => (kept?.key === key ? release() : undefined);

export function cacheCopy(key: string, cachedCopy: CachedCopy): void {
  discard();
  kept = { ...cachedCopy, key, timer: setTimeout(discard, KEPT_MS).unref() };
}
