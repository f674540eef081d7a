// Sets disk space aside, so that a full disk cannot prevent a rollback.
import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { LIMITS, SetupError, sum } from '../../core/index.ts';
import type { Convergence } from './converge.ts';
import { createStaged, stagedPath } from './replace.ts';

const BLOCK_BYTES = 4096;
// For the ledger and Temporal's database, which are often on the same disk.
const RECORD_BYTES = 4 * 2 ** 20;

// The bytes are random, since a compressing file system would store zeros in no room.
const filling = (bytes: number): Buffer => Buffer.alloc(bytes, randomBytes(2 ** 18));

/**
 * Reserves the room that making these moves would need, so that a command that fills the disk cannot prevent a
 * rollback. The room is a file with no name, which no command sees and no crash leaves behind.
 */
export function reserveRoom({ root, label, moves }: Convergence): Disposable {
  const reservation = new DisposableStack();
  if (!moves[0]) return reservation;
  const needed = sum(moves.map(({ target }) => (target?.bytes.length ?? 0) + BLOCK_BYTES));
  try {
    const staged = stagedPath(path.join(root, moves[0].path), label, 0);
    const descriptor = reservation.adopt(createStaged(staged), fs.closeSync);
    fs.unlinkSync(staged);
    fs.writeFileSync(descriptor, filling(Math.min(needed, LIMITS.fileBytes) + RECORD_BYTES));
  } catch {
    // Less room is better than none, and none is no reason to refuse the command.
  }
  return reservation;
}

// A rollback needs room for the ledger, Temporal's database and the originals, and a full disk is a reason to roll back.

const MIB = 2 ** 20;
const RESERVE_BYTES = 16 * MIB;
const FULL_BELOW_BYTES = MIB;

const reserveOf = (home: string): string => path.join(home, 'reserve');

function freeBytes(home: string): number {
  const { bavail, bsize, blocks } = fs.statfsSync(home);
  // Some network and virtual file systems report no size at all.
  return blocks ? bavail * bsize : Infinity;
}

/** Sets some room aside while there is plenty, and gives it up when the disk is full. */
export function keepReserve(home: string): void {
  const free = freeBytes(home);
  if (free < FULL_BELOW_BYTES) fs.rmSync(reserveOf(home), { force: true });
  else if (free > 3 * RESERVE_BYTES && !fs.existsSync(reserveOf(home)))
    fs.writeFileSync(reserveOf(home), filling(RESERVE_BYTES));
}

/** Throws when not even the reserve is left, so that a command says why nothing moves. */
export function requireRoom(home: string): void {
  if (freeBytes(home) >= FULL_BELOW_BYTES) return;
  keepReserve(home);
  if (freeBytes(home) < FULL_BELOW_BYTES)
    throw new SetupError(`The disk that holds ${home} is full. Free some room, and \`remedy wait\` resumes the work.`);
}
