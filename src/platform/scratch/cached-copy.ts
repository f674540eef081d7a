// The last copy is kept for a while: bringing it up to date costs far less than copying the dependencies again.
import { removeFolder, removeFolderAtExit } from './folders.ts';
import type { Mirror } from './mirror.ts';

const KEPT_MS = 10 * 60_000;

export interface Spare {
  folder: string;
  mirror: Mirror;
}

let kept: (Spare & { key: string; timer: NodeJS.Timeout }) | undefined;

// First, so that it is gone when the engine's lock is released and `stop` returns.
process.prependOnceListener('exit', () => kept && removeFolderAtExit(kept.folder));

function release(): Spare | undefined {
  const spare = kept;
  clearTimeout(kept?.timer);
  kept = undefined;
  return spare;
}

function discard(): void {
  const spare = release();
  // What cannot be removed now is a leftover once this process has ended.
  if (spare) removeFolder(spare.folder).catch(() => {});
}

export const takeSpare = (key: string): Spare | undefined => (kept?.key === key ? release() : undefined);

export function keepSpare(key: string, spare: Spare): void {
  discard();
  kept = { ...spare, key, timer: setTimeout(discard, KEPT_MS).unref() };
}
