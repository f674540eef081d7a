import type { Edit, Range, Replacement } from '../core/model/records.ts';
import { byPosition } from '../core/text/apply.ts';

/** One edit, with every fix that asks for it. It is made once if any of them is selected. */
export interface Strand {
  edit: Edit;
  round: number;
  owners: number[];
}

/** Bytes `start..end` of the base file, or of the text that a strand inserts. */
interface Segment {
  start: number;
  end: number;
  insertedBy?: Strand;
  deletedBy?: Strand;
}

/** A replacement, with the fixes whose edits make it. */
export interface Hunk extends Replacement {
  owners: number[];
}

export type IsActive = (strand: Strand) => boolean;

export const byPositionAndOrder = (a: Edit, b: Edit): number => byPosition(a, b) || (a.order ?? 0) - (b.order ?? 0);
export const sameEdit = (a: Edit, b: Edit): boolean =>
  byPosition(a, b) === 0 && a.text === b.text && a.order === b.order;

const isVisible = ({ insertedBy, deletedBy }: Segment, active: IsActive): boolean =>
  (!insertedBy || active(insertedBy)) && !(deletedBy && active(deletedBy));

const isGone = (segment?: Segment): boolean => !!segment && (!!segment.deletedBy || segment.start === segment.end);

/**
 * Every version of one file in one sequence: each byte that any round wrote, marked with the edits that
 * insert and delete it. Any selection of fixes is then a filter, and no later edit needs its offsets mended.
 */
export class Weave {
  private segments: Segment[];

  /** @param strands of one file, each with one owner; those of one round must not conflict */
  constructor(baseLength: number, strands: readonly Strand[]) {
    this.segments = [{ start: 0, end: baseLength }];
    const rounds = [...Map.groupBy(strands, (strand) => strand.round)].sort(([a], [b]) => a - b);
    for (const [, round] of rounds) this.addRound(shareIdentical(round));
  }

  private addRound(strands: readonly Strand[]): void {
    const pending = this.segments.reverse();
    const woven: Segment[] = [];
    let position = 0;
    const advance = (to: number, deletedBy?: Strand): void => {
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
    for (const strand of strands) {
      advance(strand.edit.start);
      // Text that an earlier round deleted here lies before what this edit replaces.
      while (strand.edit.end > strand.edit.start && isGone(pending.at(-1))) woven.push(pending.pop() as Segment);
      advance(strand.edit.end, strand);
      woven.push({ start: 0, end: Buffer.byteLength(strand.edit.text), insertedBy: strand });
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
      for (const strand of [insertedBy, deletedBy])
        if (strand && from(strand) !== to(strand)) for (const n of strand.owners) hunk.owners.push(n);
    }
    return hunks;
  }

  /** What each active edit has become in the version that they make together. */
  spans(active: IsActive): Map<Strand, Range> {
    const spans = new Map<Strand, Range>();
    let position = 0;
    for (const segment of this.segments) {
      const end = position + (isVisible(segment, active) ? segment.end - segment.start : 0);
      for (const strand of [segment.deletedBy, segment.insertedBy])
        if (strand && active(strand)) spans.set(strand, { start: spans.get(strand)?.start ?? position, end });
      position = end;
    }
    // An edit whose text a later round rewrote lives on in that round's.
    const rewritten = this.segments.filter(({ insertedBy, deletedBy }) => insertedBy && deletedBy);
    for (const { insertedBy, deletedBy } of rewritten.sort(
      (a, b) => Number(b.insertedBy?.round) - Number(a.insertedBy?.round),
    )) {
      const [own, heir] = [spans.get(insertedBy as Strand), spans.get(deletedBy as Strand)];
      if (own && heir) [own.start, own.end] = [Math.min(own.start, heir.start), Math.max(own.end, heir.end)];
    }
    return spans;
  }

  /**
   * Where the edits of one round lie in another version of the file.
   * @param applied the strands that are part of that version
   */
  place(round: number, applied: IsActive): Map<Strand, Edit> {
    const placed = new Map<Strand, Edit>();
    let position = 0;
    const extend = (strand: Strand | undefined, length: number): void => {
      if (strand?.round !== round || applied(strand)) return;
      const edit = placed.get(strand) ?? { ...strand.edit, start: position, end: position };
      if (length) edit.end = position + length;
      // Deleting the text between two insertions brings them to one offset, where they keep their order.
      if (strand.edit.start === strand.edit.end && !placed.has(strand)) edit.order = placed.size;
      placed.set(strand, edit);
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

function shareIdentical(strands: Strand[]): Strand[] {
  const distinct: Strand[] = [];
  for (const strand of strands.sort((a, b) => byPositionAndOrder(a.edit, b.edit))) {
    const last = distinct.at(-1);
    if (last && sameEdit(last.edit, strand.edit)) last.owners.push(...strand.owners);
    else distinct.push(strand);
  }
  return distinct;
}
