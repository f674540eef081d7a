import { FixError } from '../core/errors.ts';
import { sha256 } from '../core/hash.ts';
import type { Edit, Fix, Range } from '../core/model/records.ts';
import { Haystack } from '../core/text/haystack.ts';
import { relocate } from '../core/text/locate.ts';
import { PositionMap } from '../core/text/position-map.ts';
import type { Transitions } from '../platform/ledger/transitions.ts';
import { pathsOf } from './render.ts';

export const UNCONFIRMED = 'its file has changed since, and its producer has not confirmed it';

/** How one file's bytes differ from those that its fixes address. Null is absence. */
export class Drift {
  readonly now: Buffer | null;
  private readonly ownEdits?: PositionMap[];
  readonly appeared: boolean;
  private readonly old: Haystack;
  private readonly current: Haystack;

  /** @param ownEdits set when Remedy made the whole difference itself */
  private constructor(old: Buffer | null, now: Buffer | null, ownEdits?: PositionMap[], appeared = old === null) {
    this.now = now;
    this.ownEdits = ownEdits;
    this.appeared = appeared;
    this.old = new Haystack(old ?? Buffer.alloc(0));
    this.current = new Haystack(now ?? Buffer.alloc(0));
  }

  /** Undefined when the bytes are the same. */
  static between(
    { transitions, repository }: { transitions: Transitions; repository: string },
    path: string,
    old: Buffer | null,
    now: Buffer | null,
  ): Drift | undefined {
    if (old && now ? old === now || old.equals(now) : old === now) return undefined;
    const route = old && now ? transitions.between(repository, path, sha256(old), sha256(now)) : undefined;
    return new Drift(
      old,
      now,
      route?.map(({ splices }) => new PositionMap(splices)),
    );
  }

  get byOthers(): boolean {
    return !this.ownEdits;
  }

  move(range: Range): Range {
    if (!this.ownEdits) return relocate(this.old, range, this.current);
    return this.ownEdits.reduce((moved: Range, map) => {
      const next = map.exact(moved);
      if (!next) throw new FixError('stale', 'another fix has changed the same text');
      return next;
    }, range);
  }

  linesBetween(oldOffset: number, newOffset: number): number {
    return this.current.lines.indexAt(newOffset) - this.old.lines.indexAt(oldOffset);
  }
}

export interface MovedFix {
  fix: Fix;
  lineShift: number;
  /** Its evidence may no longer hold: the import that a linter called unused may be used by now. */
  unconfirmed: boolean;
}

/** The fix in the coordinates of the files as they are now. Throws FixError when it is stale. */
export function moveFix(fix: Fix, driftOf: (path: string) => Drift | undefined): MovedFix {
  let drifted = false;
  let unconfirmed = false;
  for (const path of pathsOf(fix)) {
    const drift = driftOf(path);
    if (!drift) continue;
    if (!drift.now) throw new FixError('stale', `${path} no longer exists`);
    if (drift.appeared) throw new FixError('stale', `${path} exists by now`);
    if (fix.round || fix.operations?.some((operation) => operation.kind === 'delete' && operation.path === path)) {
      throw new FixError('stale', `${path} has changed`);
    }
    drifted = true;
    unconfirmed ||= drift.byOthers && !fix.selfEvident;
  }
  if (!drifted) return { fix, lineShift: 0, unconfirmed };

  const edits = fix.edits.map((edit): Edit => ({ ...edit, ...driftOf(edit.path)?.move(edit) }));
  // A fix's last edit is the one at its finding; an earlier one is typically an import.
  const [from, to] = [fix.edits.at(-1), edits.at(-1)];
  const lineShift = from && to ? (driftOf(from.path)?.linesBetween(from.start, to.start) ?? 0) : 0;
  return { fix: { ...fix, edits }, lineShift, unconfirmed };
}
