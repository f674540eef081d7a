// Finds the fixes that conflict, and decides which one stays.
import { type Edit, type FileOperation, type Fix, firstIndex } from '../core/index.ts';
import { byPositionAndOrder, sameEdit } from './weave.ts';

/** A fix that lost its place to another. */
export type Conflict = { n: number; winner: number };

type Claim = { edit: Edit; n: number };

/** Ranges that only touch are compatible, and so are insertions at one offset whose order is stated. */
export function inConflict(a: Edit, b: Edit): boolean {
  if (sameEdit(a, b)) return false;
  if (a.start === a.end && b.start === b.end && a.start === b.start)
    return a.order === undefined || b.order === undefined || a.order === b.order;
  return a.start < b.end && b.start < a.end;
}

/** The edits and operations accepted so far for one file. */
class FileClaims {
  private readonly edits: Claim[] = [];
  private readonly operations: { operation: FileOperation; n: number }[] = [];

  private slotOf(edit: Edit): number {
    const last = this.edits.at(-1);
    // Fixes mostly come in the order of their places.
    if (!last || byPositionAndOrder(last.edit, edit) < 0) return this.edits.length;
    return this.searchFor(edit);
  }

  private searchFor(edit: Edit): number {
    return firstIndex(this.edits.length, (at) => byPositionAndOrder((this.edits[at] as Claim).edit, edit) >= 0);
  }

  /** Accepted edits are disjoint and sorted, so only the two beside the new one can be in its way. */
  rivalOfEdit(edit: Edit): number | undefined {
    const slot = this.slotOf(edit);
    const before = this.edits[slot - 1];
    const after = this.edits[slot];
    if (after && sameEdit(after.edit, edit)) return undefined;
    if (before && inConflict(before.edit, edit)) return before.n;
    if (after && inConflict(after.edit, edit)) return after.n;
    return this.operations.find(({ operation }) => operation.kind === 'delete')?.n;
  }

  rivalOfOperation(operation: FileOperation): number | undefined {
    const same = JSON.stringify(operation);
    if (this.operations.some((taken) => JSON.stringify(taken.operation) === same)) return undefined;
    // A file can be both renamed and made executable; any other two operations on it exclude each other.
    const rival = this.operations.find(
      ({ operation: taken }) =>
        taken.path !== operation.path || [taken.kind, operation.kind].sort().join() !== 'mode,rename',
    );
    return rival?.n ?? (operation.kind === 'delete' ? this.edits[0]?.n : undefined);
  }

  takeEdit(edit: Edit, n: number): void {
    const slot = this.slotOf(edit);
    if (slot === this.edits.length) this.edits.push({ edit, n });
    else this.edits.splice(slot, 0, { edit, n });
  }

  takeOperation(operation: FileOperation, n: number): void {
    this.operations.push({ operation, n });
  }
}

const NONE: readonly FileOperation[] = [];

const targetsOf = (operation: FileOperation): string[] =>
  operation.kind === 'rename' ? [operation.path, operation.to] : [operation.path];

/** Accepts the fixes of one round in the order given. A fix that conflicts with an accepted one loses whole. */
export function reconcile(fixes: Iterable<Fix>): { accepted: Fix[]; conflicts: Conflict[] } {
  const files = new Map<string, FileClaims>();
  const claimsOn = (path: string): FileClaims => files.getOrInsertComputed(path, () => new FileClaims());
  const accepted: Fix[] = [];
  const conflicts: Conflict[] = [];
  for (const fix of fixes) {
    const { n, edits, operations = NONE } = fix;
    let winner: number | undefined;
    for (const edit of edits) winner ??= claimsOn(edit.path).rivalOfEdit(edit);
    for (const operation of operations) {
      for (const path of targetsOf(operation)) winner ??= claimsOn(path).rivalOfOperation(operation);
    }
    if (winner !== undefined) {
      conflicts.push({ n, winner });
      continue;
    }
    for (const edit of edits) claimsOn(edit.path).takeEdit(edit, n);
    for (const operation of operations)
      for (const path of targetsOf(operation)) claimsOn(path).takeOperation(operation, n);
    accepted.push(fix);
  }
  return { accepted, conflicts };
}
