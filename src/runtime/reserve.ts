// A rollback needs room for the ledger, Temporal's database and the originals, and a full disk is a reason to roll back.
import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { SetupError } from '../contracts/errors.ts';

const MIB = 2 ** 20;
const RESERVE_BYTES = 16 * MIB;
const FULL_BELOW_BYTES = MIB;

const reserveOf = (home: string): string => path.join(home, 'reserve');

function freeBytes(home: string): number {
  const { bavail, bsize, blocks } = fs.statfsSync(home);
  // Some network and virtual file systems report no size at all.
  return blocks ? bavail * bsize : Number.POSITIVE_INFINITY;
}

/** Sets some room aside while there is plenty, and gives it up when the disk is full. */
export function tendReserve(home: string): void {
  const free = freeBytes(home);
  if (free < FULL_BELOW_BYTES) fs.rmSync(reserveOf(home), { force: true });
  else if (free > 3 * RESERVE_BYTES && !fs.existsSync(reserveOf(home))) {
    // Random, since a compressing file system would store zeros in no room.
    fs.writeFileSync(reserveOf(home), Buffer.alloc(RESERVE_BYTES, randomBytes(MIB)));
  }
}

/** Throws when not even the reserve is left, so that a command says why nothing moves. */
export function requireRoom(home: string): void {
  if (freeBytes(home) >= FULL_BELOW_BYTES) return;
  tendReserve(home);
  if (freeBytes(home) < FULL_BELOW_BYTES) {
    throw new SetupError(`The disk that holds ${home} is full. Free some room, and \`remedy wait\` resumes the work.`);
  }
}
