// Groups a plan's fixes by the shape of their change.
import type { Edit, PlanContent, ShapePart } from '../../core/index.ts';
import { abridged, applyEdits, NO_BYTES, sha256, shapeText } from '../../core/index.ts';
import { ownedEditsByFile } from '../render.ts';
import { type OwnedEdit, Weave } from '../weave.ts';
import { type Passage, passagesOf, Source } from './passages.ts';
import { shapeOf } from './shape.ts';

const ID_DIGITS = 10;
// A rewrite's shape is as long as the rewrite. Its id stands for all of it.
const SHOWN_PARTS = 20;
const SHOWN_LENGTH = 200;

const cut = (text: string): string => abridged(text, SHOWN_LENGTH);
const abridgedPart = (part: ShapePart): ShapePart =>
  'words' in part ? part : { from: cut(part.from), to: cut(part.to) };

/** A file's bytes as the fixes of one round address them: after every fix of the rounds before. */
export function textsByRound(plan: PlanContent): (path: string, round?: number) => Buffer {
  let ownedEdits: Map<string, OwnedEdit[]> | undefined;
  return (path, round = 0) => {
    const base = plan.files.get(path)?.bytes ?? NO_BYTES;
    if (!round) return base;
    ownedEdits ??= ownedEditsByFile(plan.fixes);
    const earlier = (ownedEdits.get(path) ?? []).filter((owned) => owned.round < round);
    // A weave merges the owners of equal edits in place.
    const copies = earlier.map((owned) => ({ ...owned, owners: [] }));
    return applyEdits(
      base,
      new Weave(base.length, copies).flatten(() => true),
    ).bytes;
  };
}

export interface ShapeGroup {
  /** Depends on the shape alone, so it holds across plans. */
  id: string;
  parts: ShapePart[];
  /** Finding numbers. Those that bring in the rarest names come first. */
  members: number[];
}

type Shelf = { parts: ShapePart[]; variants: Map<string, number[]> };

/** The plan's fixes by the shape of their change. */
export function shapesOf(plan: PlanContent): ShapeGroup[] {
  const textOf = textsByRound(plan);
  const shelves = new Map<string, Shelf>();
  for (const [round, fixes] of Map.groupBy(plan.fixes, (fix) => fix.round ?? 0)) {
    const sources = new Map<string, Source>();
    const passagesIn = (path: string, edits: readonly Edit[]): Passage[] =>
      passagesOf(
        sources.getOrInsertComputed(path, () => new Source(path, textOf(path, round))),
        edits,
      );
    for (const { n, edits, operations } of fixes) {
      const only = edits.length === 1 && edits[0];
      const passages = only
        ? passagesIn(only.path, edits)
        : [...Map.groupBy(edits, ({ path }) => path)].flatMap(([path, own]) => passagesIn(path, own));
      const { parts, introduced } = shapeOf(passages, operations);
      const { variants } = shelves.getOrInsertComputed(shapeText(parts), (): Shelf => ({ parts, variants: new Map() }));
      variants.getOrInsert(introduced, []).push(n);
    }
  }
  return Array.from(shelves, ([text, { parts, variants }]) => ({
    id: sha256(text).slice(0, ID_DIGITS),
    parts: parts.slice(0, SHOWN_PARTS).map(abridgedPart),
    members: [...variants.values()].sort((a, b) => a.length - b.length).flat(),
  }));
}
