import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { SetupError } from '../../core/errors.ts';
import { LIMITS } from '../../core/limits.ts';
import type { Convergence } from './converge.ts';
import { createStaged, stagedPath } from './replace.ts';

const BLOCK_BYTES = 4096;
// For the ledger and Temporal's database, which are often on the same disk.
const RECORD_BYTES = 4 * 2 ** 20;

/**
 * Keeps free, while `body` runs, the room that making these moves would need, so that a command that fills the disk
 * cannot prevent a rollback. The room is a file with no name, which no command sees and no crash leaves behind.
 */
export async function withRoomFor<T>({ root, label, moves }: Convergence, body: () => Promise<T>): Promise<T> {
  const [first] = moves;
  if (!first) return body();
  const needed = moves.reduce((sum, { target }) => sum + (target?.bytes.length ?? 0) + BLOCK_BYTES, 0);
  let descriptor: number | undefined;
  try {
    const staged = stagedPath(path.join(root, first.path), label, 0);
    descriptor = createStaged(staged);
    fs.unlinkSync(staged);
    // Random, since a compressing file system would store zeros in no room.
    const filling = randomBytes(2 ** 18);
    for (let left = Math.min(needed, LIMITS.fileBytes) + RECORD_BYTES; left > 0; left -= filling.length)
      fs.writeSync(descriptor, filling);
  } catch {
    // Less room is better than none, and none is no reason to refuse the command.
  }
  try {
    return await body();
  } finally {
    if (descriptor !== undefined) fs.closeSync(descriptor);
  }
}

// A rollback needs room for the ledger, Temporal's database and the originals, and a full disk is a reason to roll back.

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
