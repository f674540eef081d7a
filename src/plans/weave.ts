// Combines the edits of several rounds in one file, so that any selection of them can be applied.
import { byPosition, type Edit, type Range, type Replacement } from '../core/index.ts';

/** One edit, with every fix that asks for it. It is made once if any of them is selected. */
export type OwnedEdit = { edit: Edit; round: number; owners: number[] };

/** Bytes `start..end` of the base file, or of the text that an edit inserts. */
type Segment = { start: number; end: number; insertedBy?: OwnedEdit; deletedBy?: OwnedEdit };

/** A replacement, with the fixes whose edits make it. */
export interface Hunk extends Replacement {
  owners: number[];
}

export type IsActive = (owned: OwnedEdit) => boolean;

export const byPositionAndOrder = (a: Edit, b: Edit): number => byPosition(a, b) || (a.order ?? 0) - (b.order ?? 0);
export const sameEdit = (a: Edit, b: Edit): boolean =>
  byPosition(a, b) === 0 && a.text === b.text && a.order === b.order;

const isVisible = ({ insertedBy, deletedBy }: Segment, active: IsActive): boolean =>
  (!insertedBy || active(insertedBy)) && !(deletedBy && active(deletedBy));

const isGone = (segment?: Segment): boolean => !!segment && (!!segment.deletedBy || segment.start === segment.end);

/**
 * A weave, as in SCCS, holds each byte that any round wrote in one sequence, with the edits that insert and
 * delete it. Keeping the bytes of the selected edits gives that selection's file, and no offset needs mending.
 */
export class Weave {
  private segments: Segment[];

  /** @param ownedEdits of one file, each with one owner; those of one round must not conflict */
  constructor(baseLength: number, ownedEdits: readonly OwnedEdit[]) {
    this.segments = [{ start: 0, end: baseLength }];
    const rounds = [...Map.groupBy(ownedEdits, (owned) => owned.round)].sort(([a], [b]) => a - b);
    for (const [, round] of rounds) this.addRound(shareIdentical(round));
  }

  private addRound(ownedEdits: readonly OwnedEdit[]): void {
    const pending = this.segments.reverse();
    const woven: Segment[] = [];
    let position = 0;
    const advance = (to: number, deletedBy?: OwnedEdit): void => {
      if (to < position) throw new Error(`edits overlap at offset ${to}`);
      while (position < to) {
        const segment = pending.pop();
        if (!segment) throw new Error(`offset ${to} is past the end of the file`);
        if (!segment.deletedBy) {
          const cut = Math.min(segment.end, segment.start + to - position);
          if (cut < segment.end) pending.push({ start: cut, end: segment.end, insertedBy: segment.insertedBy });
          position += cut - segment.start;
          segment.end = cut;
          segment.deletedBy = deletedBy;
        }
        woven.push(segment);
      }
    };
    for (const owned of ownedEdits) {
      advance(owned.edit.start);
      // Text that an earlier round deleted here lies before what this edit replaces.
      while (owned.edit.end > owned.edit.start && isGone(pending.at(-1))) woven.push(pending.pop() as Segment);
      advance(owned.edit.end, owned);
      woven.push({ start: 0, end: Buffer.byteLength(owned.edit.text), insertedBy: owned });
    }
    this.segments = woven.concat(pending.reverse());
  }

  /** The active edits as replacements of the base that the strict engine accepts: no insertion touches another edit. */
  flatten(active: IsActive): Replacement[] {
    const flat: Replacement[] = [];
    let position = 0;
    for (const segment of this.segments) {
      const visible = isVisible(segment, active);
      const last = flat.at(-1);
      const open = last?.end === position ? last : undefined;
      if (segment.insertedBy) {
        const text = visible ? textOf(segment, segment.insertedBy.edit.text) : '';
        if (open) open.text += text;
        else if (text) flat.push({ start: position, end: position, text });
        continue;
      }
      if (!visible) {
        if (open && (open.start === open.end || !open.text)) open.end = segment.end;
        else flat.push({ start: position, end: segment.end, text: '' });
      }
      position = segment.end;
    }
    return flat;
  }

  /** The replacements that turn one version of the file into another. None touches the next. */
  between(base: Buffer, from: IsActive, to: IsActive): Hunk[] {
    const hunks: Hunk[] = [];
    let position = 0;
    for (const segment of this.segments) {
      const { start, end, insertedBy, deletedBy } = segment;
      const was = isVisible(segment, from);
      const at = position;
      if (was) position += end - start;
      if (start === end || was === isVisible(segment, to)) continue;
      if (hunks.at(-1)?.end !== at) hunks.push({ start: at, end: at, text: '', owners: [] });
      const hunk = hunks.at(-1) as Hunk;
      hunk.end = position;
      if (!was) hunk.text += insertedBy ? textOf(segment, insertedBy.edit.text) : base.toString('utf8', start, end);
      for (const owned of [insertedBy, deletedBy])
        if (owned && from(owned) !== to(owned)) for (const n of owned.owners) hunk.owners.push(n);
    }
    return hunks;
  }

  /** What each active edit has become in the version that they make together. */
  spans(active: IsActive): Map<OwnedEdit, Range> {
    const spans = new Map<OwnedEdit, Range>();
    let position = 0;
    for (const segment of this.segments) {
      const end = position + (isVisible(segment, active) ? segment.end - segment.start : 0);
      for (const owned of [segment.deletedBy, segment.insertedBy])
        if (owned && active(owned)) spans.set(owned, { start: spans.get(owned)?.start ?? position, end });
      position = end;
    }
    // An edit whose text a later round rewrote lives on in that round's.
    const rewritten = this.segments.filter(({ insertedBy, deletedBy }) => insertedBy && deletedBy);
    rewritten.sort((a, b) => Number(b.insertedBy?.round) - Number(a.insertedBy?.round));
    for (const { insertedBy, deletedBy } of rewritten) {
      const own = spans.get(insertedBy as OwnedEdit);
      const heir = spans.get(deletedBy as OwnedEdit);
      if (own && heir) [own.start, own.end] = [Math.min(own.start, heir.start), Math.max(own.end, heir.end)];
    }
    return spans;
  }

  /**
   * Where the edits of one round lie in another version of the file.
   * @param applied the edits that are part of that version
   */
  place(round: number, applied: IsActive): Map<OwnedEdit, Edit> {
    const placed = new Map<OwnedEdit, Edit>();
    let position = 0;
    const extend = (owned: OwnedEdit | undefined, length: number): void => {
      if (owned?.round !== round || applied(owned)) return;
      const edit = placed.get(owned) ?? { ...owned.edit, start: position, end: position };
      if (length) edit.end = position + length;
      // Deleting the text between two insertions brings them to one offset, where they keep their order.
      if (owned.edit.start === owned.edit.end && !placed.has(owned)) edit.order = placed.size;
      placed.set(owned, edit);
    };
    for (const segment of this.segments) {
      const length = isVisible(segment, applied) ? segment.end - segment.start : 0;
      extend(segment.deletedBy, length);
      extend(segment.insertedBy, 0);
      position += length;
    }
    return placed;
  }
}

function textOf({ start, end }: Segment, inserted: string): string {
  const whole = start === 0 && end === Buffer.byteLength(inserted);
  return whole ? inserted : Buffer.from(inserted).toString('utf8', start, end);
}

function shareIdentical(ownedEdits: OwnedEdit[]): OwnedEdit[] {
  const distinct: OwnedEdit[] = [];
  for (const owned of ownedEdits.sort((a, b) => byPositionAndOrder(a.edit, b.edit))) {
    const last = distinct.at(-1);
    if (last && sameEdit(last.edit, owned.edit)) last.owners.push(...owned.owners);
    else distinct.push(owned);
  }
  return distinct;
}
