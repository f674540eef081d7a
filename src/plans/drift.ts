// Moves fixes to where their text is in a file that has changed since they were made.
import { type Edit, type Fix, FixError, Lines, NO_BYTES, orThrow, PositionMap, sha256 } from '../core/index.ts';
import { byComparison, chain, type Follower } from '../core/text/follow.ts';
import type { Ledger } from '../platform/ledger/ledger.ts';
import { pathsOf } from './render.ts';

export const UNCONFIRMED = 'its file has changed since, and its producer has not confirmed it';

/** How one file's bytes differ from those that its fixes address. Null is absence. */
export interface Drift {
  old: Lines | null;
  now: Lines | null;
  /** False when Remedy made the whole difference itself. */
  byOthers: boolean;
  follower: Follower;
}

/** Undefined when the bytes are the same. */
export function driftOf(history: FileHistory, path: string, old: Buffer | null, now: Buffer | null): Drift | undefined {
  if (old === now || (old && now?.equals(old))) return undefined;
  const ownEdits = old && now && history.ledger.transitions.between(history.repository, path, sha256(old), sha256(now));
  const maps = ownEdits?.map(({ splices }) => new PositionMap(splices));
  const follower = maps ? chain(maps) : byComparison(old ?? NO_BYTES, now ?? NO_BYTES);
  return { old: old && new Lines(old), now: now && new Lines(now), byOthers: !maps, follower };
}

/** Where to look up the changes that Remedy has landed. */
export type FileHistory = { ledger: Ledger; repository: string };

/** By path. A file that has not changed has none. */
export type Drifts = ReadonlyMap<string, Drift | undefined>;

export interface MovedFix {
  fix: Fix;
  lineShift: number;
  /** Its evidence may no longer hold: the import that a linter called unused may be used by now. */
  unconfirmed: boolean;
}

/** The fix in the coordinates of the files as they are now. Throws FixError when it is stale. */
export function moveFix(fix: Fix, drifts: Drifts): MovedFix {
  let drifted = false;
  let unconfirmed = false;
  for (const path of pathsOf(fix)) {
    const drift = drifts.get(path);
    if (!drift) continue;
    if (!drift.now) throw new FixError('stale', `${path} no longer exists`);
    if (!drift.old) throw new FixError('stale', `${path} exists by now`);
    const isDeleted = fix.operations?.some((operation) => operation.kind === 'delete' && operation.path === path);
    if (fix.round || isDeleted) throw new FixError('stale', `${path} has changed`);
    drifted = true;
    unconfirmed ||= drift.byOthers && !fix.selfEvident;
  }
  if (!drifted) return { fix, lineShift: 0, unconfirmed };

  const edits = fix.edits.map((edit): Edit => ({ ...edit, ...orThrow(drifts.get(edit.path)?.follower.exact(edit)) }));
  // A fix's last edit is the one at its finding; an earlier one is typically an import.
  const from = fix.edits.at(-1);
  const to = edits.at(-1);
  const { old, now } = drifts.get(from?.path ?? '') ?? {};
  const lineShift = from && to && old && now ? now.indexAt(to.start) - old.indexAt(from.start) : 0;
  return { fix: { ...fix, edits }, lineShift, unconfirmed };
}
