// The one write path: it takes files from their expected bytes to new ones, and can be repeated after a crash.
import fs from 'node:fs';
import path from 'node:path';
import type { FileState } from '../../core/index.ts';
import { attempt, batches, codeOf, FixError, isFullDisk, messageOf, sameState } from '../../core/index.ts';
import { CHANGED_BY_OTHERS, closeAll, flush, foldersAbove, replaceFile, stagedPath, writeStaged } from './replace.ts';
import { isAbsent, type OpenFile, openDiskFile, Tree } from './tree.ts';

// Bounds the open descriptors, and the time for which the fence holds the ledger.
const FILES_PER_BATCH = 150;

/** One file to take from one state to another. Null is absence. */
export type Move = { path: string; expected: FileState | null; target: FileState | null };

/** A file that was left as it is. */
export interface Obstacle {
  path: string;
  cause: string;
  /** Set when the cause is a full disk. */
  isFull?: boolean;
}

export interface Convergence {
  root: string;
  /** Names the staged files, so that a later attempt finds those of an earlier one. */
  label: string;
  moves: readonly Move[];
  /** Runs some writes only if this attempt still holds the lease, and keeps it from being taken meanwhile. */
  fenced: (write: () => void) => void;
  /** A change stops at its first obstacle. A rollback goes on, to restore all that it can. */
  onObstacle: 'stop' | 'continue';
}

interface Slot extends Move {
  file: string;
  staged: string;
}

/**
 * One pass over the moves that are not yet made. Each file is read again just before its step.
 * @param mayBeMade whether this convergence can have made a move. If not, a file that holds its target is someone
 *   else's work, which a change must not claim, since its rollback would take that away.
 */
async function forEachPending(
  { root, label, moves, fenced, onObstacle }: Convergence,
  mayBeMade: (staged: string) => boolean,
  step: (slot: Slot, current: OpenFile | null) => void,
  afterBatch?: () => Promise<void>,
): Promise<Obstacle[]> {
  const obstacles: Obstacle[] = [];
  const stopped = (): boolean => onObstacle === 'stop' && obstacles.length > 0;
  // A batch is synced and closed on other threads while this one works on the next.
  let previous: Promise<unknown> | undefined;
  for (const batch of batches([...moves.entries()], FILES_PER_BATCH)) {
    const tree = new Tree(root);
    const opened: number[] = [];
    fenced(() => {
      for (const [index, move] of batch) {
        if (stopped()) return;
        try {
          const file = tree.absolute(move.path);
          const current = openDiskFile(file);
          if (current) opened.push(current.descriptor);
          const staged = stagedPath(file, label, index);
          const isExpected = sameState(current, move.expected);
          if (sameState(current, move.target) && (isExpected || onObstacle === 'continue' || mayBeMade(staged)))
            continue;
          if (!isExpected) throw new FixError('stale', CHANGED_BY_OTHERS);
          step({ ...move, file, staged }, current);
        } catch (error) {
          obstacles.push({ path: move.path, cause: messageOf(error), isFull: isFullDisk(error) });
        }
      }
    });
    const finishing = Promise.all([closeAll(opened), afterBatch?.()]);
    // Its failure is thrown when it is awaited, unless an earlier one is.
    finishing.catch(() => {});
    await previous;
    previous = finishing;
    if (stopped()) break;
  }
  await previous;
  return obstacles;
}

/** Writes each target durably beside its file. No file of the checkout changes yet. */
export async function stage(convergence: Convergence): Promise<Obstacle[]> {
  const descriptors: number[] = [];
  let isStaged = false;
  try {
    const obstacles = await forEachPending(
      convergence,
      () => false,
      ({ staged, target }, current) => {
        if (target) descriptors.push(writeStaged(staged, target, current));
      },
      () => flush(descriptors.splice(0)),
    );
    isStaged = !obstacles.length;
    return obstacles;
  } finally {
    // At once, since on a full disk not even the failure can be recorded until the room is given back.
    if (!isStaged && convergence.onObstacle === 'stop') discardStaged(convergence);
  }
}

/** Renames each staged file into place, makes the renames durable and reads everything back. */
export async function swap(convergence: Convergence): Promise<Obstacle[]> {
  const folders = new Set<string>();
  const wasRenamed = (staged: string): boolean => !fs.existsSync(staged);
  const obstacles = await forEachPending(convergence, wasRenamed, ({ path: name, file, staged, target }, current) => {
    replaceFile(file, staged, target, current);
    folders.add(path.dirname(file));
    // A new file's folders may be new too.
    if (!current) for (const folder of foldersAbove([name])) folders.add(path.join(convergence.root, folder, '..'));
  });
  for (const batch of batches([...folders], FILES_PER_BATCH))
    await flush(batch.map((folder) => fs.openSync(folder, 'r')));
  if (obstacles.length && convergence.onObstacle === 'stop') return obstacles;
  return withCauses(readBack(convergence.root, convergence.moves), obstacles);
}

/** The files that do not hold their target. */
export function readBack(root: string, moves: readonly Pick<Move, 'path' | 'target'>[]): Obstacle[] {
  const tree = new Tree(root);
  return moves.flatMap((move) => {
    const current = attempt(() => tree.read(move.path));
    if (current instanceof FixError) return [{ path: move.path, cause: current.message }];
    return sameState(current, move.target) ? [] : [{ path: move.path, cause: CHANGED_BY_OTHERS }];
  });
}

/**
 * Takes every file that it can from its expected state to its target, one atomic rename each. It can be repeated after
 * a crash, and never replaces a file that holds anything else.
 */
export async function converge(convergence: Convergence & { onObstacle: 'continue' }): Promise<Obstacle[]> {
  // Each file that is replaced frees its room, so on a full disk another pass may get further.
  for (let left = Infinity; ; ) {
    const unstaged = await stage(convergence);
    const obstacles = withCauses(await swap(convergence), unstaged);
    if (obstacles.length) discardStaged(convergence);
    if (!obstacles.length || obstacles.length >= left) return obstacles;
    left = obstacles.length;
  }
}

/** An earlier step knows better why a file was left behind. */
function withCauses(obstacles: Obstacle[], earlier: readonly Obstacle[]): Obstacle[] {
  const causes = new Map(earlier.map((obstacle) => [obstacle.path, obstacle]));
  return obstacles.map((obstacle) => causes.get(obstacle.path) ?? obstacle);
}

/** The way back. */
export function reversed({ root, label, moves, fenced }: Convergence): Convergence & { onObstacle: 'continue' } {
  const back = moves.map(({ path: file, expected, target }) => ({ path: file, expected: target, target: expected }));
  return { root, label: `${label}-back`, moves: back, fenced, onObstacle: 'continue' };
}

/** Removes what an unfinished convergence staged. */
export function discardStaged({ root, label, moves, fenced }: Convergence): void {
  const tree = new Tree(root);
  fenced(() => {
    for (const [index, move] of moves.entries()) {
      const file = attempt(() => tree.absolute(move.path));
      try {
        if (typeof file === 'string') fs.unlinkSync(stagedPath(file, label, index));
      } catch (error) {
        if (!isAbsent(error) && codeOf(error) !== 'EROFS' && codeOf(error) !== 'EACCES') throw error;
      }
    }
  });
}
