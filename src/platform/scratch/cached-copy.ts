// The last copy is kept for a while: bringing it up to date costs far less than copying the dependencies again.
import { removeFolder, removeFolderAtExit } from './folders.ts';
import type { Mirror } from './mirror.ts';

const KEPT_MS = 10 * 60_000;

export interface CachedCopy {
  folder: string;
  mirror: Mirror;
}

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
