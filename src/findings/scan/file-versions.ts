// Keeps the edits of a scan's rounds, to tell which earlier fixes a later one needs.
import type { Edit, Fix, Range, Splice } from '../../core/index.ts';
import { FixError, firstIndex, numbersOf, PositionMap } from '../../core/index.ts';
import { chain } from '../../core/text/follow.ts';
import { pathsOf } from '../../plans/render.ts';
import { byPositionAndOrder, sameEdit } from '../../plans/weave.ts';

const WORD = /[\p{L}_$][\p{L}\p{N}_$]*/gu;
// Past this many, the first fix that needs them stands for them all, so that the lists do not grow quadratically.
const LONGEST_SHARED_LIST = 64;

/** What one round did to one file. */
interface Layer {
  round: number;
  before: Buffer;
  edits: Edit[];
  /** The fix that makes each edit. */
  owners: number[];
  map: PositionMap;
  inverse: PositionMap;
  removers?: Map<string, number[]>;
}

/** A finding that was not there at the last scan of its file, or is not there any more. */
export interface Effect {
  path: string;
  span?: Range;
  /** The flagged text. */
  text: string;
  /** The first round that the last scan had not seen. */
  since: number;
}

/** For each word, the fixes that leave fewer of it than they found. */
function removersIn({ before, edits, owners }: Layer): Map<string, number[]> {
  const removers = new Map<string, number[]>();
  edits.forEach(({ start, end, text }, index) => {
    const kept = Map.groupBy(text.match(WORD) ?? [], (word) => word);
    for (const word of new Set(
      before
        .toString('utf8', start, end)
        .match(WORD)
        ?.filter((old) => !kept.get(old)?.pop()),
    ))
      removers.getOrInsert(word, []).push(owners[index] as number);
  });
  return removers;
}

/** The edits of all rounds so far. It says which of them a later fix cannot land without. */
export class EditHistory {
  private readonly layers = new Map<string, Layer[]>();
  private readonly fixesByPath = new Map<string, number[]>();
  private readonly roundOf = new Map<number, number>();
  private readonly standIns = new Map<readonly number[], number>();
  private everyFix: number[] = [];

  /** Adds a round, and returns the position map of each file that it edits. */
  add(round: number, fixes: readonly Fix[], bytesBefore: (path: string) => Buffer): Map<string, PositionMap> {
    for (const fix of fixes) {
      this.roundOf.set(fix.n, round);
      for (const path of pathsOf(fix)) this.fixesByPath.getOrInsert(path, []).push(fix.n);
    }
    this.everyFix = [...this.roundOf.keys()];
    this.standIns.clear();
    const owned = fixes.flatMap(({ n, edits }) => edits.map((edit) => ({ n, edit })));
    const maps = new Map<string, PositionMap>();
    for (const [path, all] of Map.groupBy(owned, ({ edit }) => edit.path)) {
      all.sort((a, b) => byPositionAndOrder(a.edit, b.edit));
      const distinct = all.filter(({ edit }, index) => !index || !sameEdit(edit, all[index - 1]?.edit as Edit));
      const edits = distinct.map(({ edit }) => edit);
      const map = PositionMap.of(edits);
      const owners = numbersOf(distinct);
      const layer = { round, before: bytesBefore(path), edits, owners, map, inverse: map.invert() };
      this.layers.getOrInsert(path, []).push(layer);
      maps.set(path, map);
    }
    return maps;
  }

  /** The fixes whose text a range of the latest version touches or spans. */
  touching(path: string, range: Range): number[] {
    const touched: number[] = [];
    let current = range;
    for (const { inverse, owners } of this.layers.get(path)?.toReversed() ?? []) {
      const { splices } = inverse;
      let at = firstIndex(splices.length, (index) => (splices[index] as Splice)[1] >= current.start);
      for (; at < splices.length && (splices[at] as Splice)[0] <= current.end; at++) touched.push(owners[at] as number);
      current = inverse.follow(current);
    }
    return touched;
  }

  fixesIn(path: string): readonly number[] {
    return this.fixesByPath.get(path) ?? [];
  }

  /**
   * The fixes that made a finding appear or go: those at its place, and those that removed one of its words, such as
   * the last use of an import. Where none of these is new since the last scan, it may be any fix in its file; where
   * none of those is new either, any fix at all.
   * @param n the fix that will need them
   * @param touched what its edits touch
   */
  causesOf(n: number, { path, span, text, since }: Effect, touched: readonly number[] = []): number[] {
    const isNew = (fix?: number): boolean => (this.roundOf.get(fix ?? -1) ?? -1) >= since;
    const near = [...touched, ...(span ? this.touching(path, span) : [])];
    const lists: (readonly number[])[] = [];
    for (const layer of this.layers.get(path) ?? []) {
      layer.removers ??= removersIn(layer);
      for (const word of new Set(text.match(WORD))) lists.push(layer.removers.get(word) ?? []);
    }
    if (!near.some(isNew) && !lists.some((list) => isNew(list[0])))
      lists.push(isNew(this.fixesIn(path).at(-1)) ? this.fixesIn(path) : this.everyFix);
    return near.concat(lists.flatMap((list) => this.shared(list, n)));
  }

  private shared(list: readonly number[], n: number): readonly number[] {
    const standIn = list.length > LONGEST_SHARED_LIST ? this.standIns.getOrInsertComputed(list, () => n) : n;
    return standIn === n ? list : [standIn];
  }

  /** Where an offset of the text that a round started from lies in the checkout's own bytes. */
  inBase(path: string, round: number, offset: number): number {
    const earlier = this.layers.get(path)?.filter((layer) => layer.round < round) ?? [];
    return chain(earlier.map(({ inverse }) => inverse).reverse()).follow({ start: offset, end: offset }).start;
  }

  /** Where the checkout's own bytes are after the last round; undefined if any of them changed. */
  inLatest(path: string, range: Range): Range | undefined {
    const moved = chain(this.layers.get(path)?.map(({ map }) => map) ?? []).exact(range);
    return moved instanceof FixError ? undefined : moved;
  }
}
