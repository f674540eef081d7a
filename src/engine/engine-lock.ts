import path from 'node:path';
import { tryLock } from '../platform/ledger/database.ts';

/** The exit status of a background engine that found another one running. */
export const ALREADY_RUNNING = 75;

/** One engine at a time serves a home. Returns the release, if no other holds it. */
export function tryEngineLock(home: string): (() => void) | undefined {
  return tryLock(path.join(home, 'engine.lock'));
}
