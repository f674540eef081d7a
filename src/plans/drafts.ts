// Changes files in memory while an undo is worked out.
import type { Edit, FileOperation, FileState, Fix, PlanContent, PositionMap, Range, Splice } from '../core/index.ts';
import { FixError, firstIndex, isExecutable, numbersOf, orThrow, sameState } from '../core/index.ts';
import { byComparison, chain, type Follower } from '../core/text/follow.ts';
import { bind } from './remainder.ts';
import { pathsOf, render } from './render.ts';
import { type OwnedEdit, Weave } from './weave.ts';

/** A file while the landings are taken back one after another, in memory. */
interface Draft {
  /** Its name and state on disk. */
  origin: string;
  onDisk: FileState | null;
  path: string;
  state: FileState | null;
  ownedEdits: OwnedEdit[];
  changes: KnownChange[];
  /** The fixes that rename, create or delete it, or change its mode. */
  operators: number[];
}

/** The checkout's files, changed in memory one round after another. */
export class Drafts {
  private readonly read: (path: string) => FileState | null;
  readonly applied = new Set<number>();
  /** Names that a rename has left. */
  readonly vacated = new Set<string>();
  private readonly drafts: Draft[] = [];
  private readonly byPath = new Map<string, Draft>();
  private round = 0;

  constructor(read: (path: string) => FileState | null) {
    this.read = read;
  }

  at(path: string): Draft {
    return this.byPath.getOrInsertComputed(path, () => {
      const onDisk = this.vacated.has(path) ? null : this.read(path);
      const draft = { origin: path, onDisk, path, state: onDisk, ownedEdits: [], changes: [], operators: [] };
      this.drafts.push(draft);
      return draft;
    });
  }

  /** Makes one round of changes, which address the drafts as they are now. */
  apply(fixes: readonly Fix[]): void {
    const round = this.round++;
    for (const { n, edits, operations = [] } of fixes) {
      this.applied.add(n);
      for (const edit of edits) this.at(edit.path).ownedEdits.push({ edit, round, owners: [n] });
      for (const { path } of operations) this.at(path).operators.push(n);
    }
    const files = new Map(fixes.flatMap(pathsOf).map((path) => [path, this.at(path).state]));
    for (const { path, newPath, before, after, map } of render({ files, fixes }, new Set(numbersOf(fixes)))) {
      const draft = this.at(path);
      if (before && after) draft.changes.push({ before: before.bytes, after: after.bytes, map });
      const emptying = before && !after && { path, start: 0, end: before.bytes.length, text: '' };
      if (emptying) draft.ownedEdits.push({ edit: emptying, round, owners: [...draft.operators] });
      draft.state = after;
      if (!newPath) continue;
      draft.path = newPath;
      this.byPath.set(newPath, draft).delete(path);
      this.vacated.add(path);
    }
  }

  /** All rounds as one, over the files on disk. Fixes that share an edit or an operation are one group. */
  asPlan(ties: Ties): PlanContent {
    const fixes = new Map([...this.applied].map((n): [number, Fix] => [n, { n, edits: [], selfEvident: true }]));
    const give = (owners: readonly number[], edit?: Edit, operations?: FileOperation[]): void => {
      ties.tie(owners);
      const fix = fixes.get(owners[0] as number) as Fix;
      if (edit) fix.edits.push(edit);
      if (operations?.length) fix.operations = [...(fix.operations ?? []), ...operations];
    };
    for (const { origin: path, onDisk, path: name, state, ownedEdits, operators } of this.drafts) {
      if (name === path && sameState(onDisk, state)) continue;
      const all = [...operators, ...ownedEdits.flatMap(({ owners }) => owners)];
      if (!state) give(all, undefined, [{ kind: 'delete', path }]);
      else if (!onDisk) {
        const text = state.bytes.toString();
        const creation: FileOperation = { kind: 'create', path: name, executable: isExecutable(state) };
        give(all, { path: name, start: 0, end: 0, text }, [creation]);
      } else {
        const operations: FileOperation[] = name === path ? [] : [{ kind: 'rename', path, to: name }];
        if (isExecutable(onDisk) !== isExecutable(state))
          operations.push({ kind: 'mode', path, executable: isExecutable(state) });
        if (operators.length) give(operators, undefined, operations);
        const hunks = new Weave(onDisk.bytes.length, ownedEdits).between(
          onDisk.bytes,
          () => false,
          () => true,
        );
        for (const { owners, ...edit } of hunks) give(owners, { path, ...edit });
      }
    }
    const grouped = [...fixes.values()].map((fix) => ({ ...fix, group: `undo ${ties.leaderOf(fix.n)}` }));
    const files = new Map(this.drafts.filter(({ onDisk }) => onDisk).map(({ origin, onDisk }) => [origin, onDisk]));
    return bind(
      grouped.sort((a, b) => a.n - b.n),
      files,
    );
  }
}

/** Fixes that are tied together, directly or through others. */
export class Ties {
  private readonly parents = new Map<number, number>();

  leaderOf(n: number): number {
    let leader = n;
    while (this.parents.has(leader)) leader = this.parents.get(leader) as number;
    for (let at = n; at !== leader; ) {
      const parent = this.parents.get(at) as number;
      this.parents.set(at, leader);
      at = parent;
    }
    return leader;
  }

  tie(members: readonly number[]): void {
    for (const n of members) {
      const own = this.leaderOf(n);
      const first = this.leaderOf(members[0] as number);
      if (own !== first) this.parents.set(own, first);
    }
  }
}

/** A change to one file whose position map is known. */
export type KnownChange = { before: Buffer; after: Buffer; map: PositionMap };

/** Follows through a later fix of the same text too, since that may have been taken back since. */
function throughLaterFix(map: PositionMap, isInsertion: boolean): Follower {
  const exact = (range: Range): Range | FixError => {
    const moved = map.exact(range);
    // An insertion has no text of its own by which its place could be confirmed afterwards.
    if (!(moved instanceof FixError) || isInsertion) return moved;
    const splice = map.splices[firstIndex(map.splices.length, (at) => (map.splices[at] as Splice)[0] >= range.start)];
    const isFilled = splice?.[0] === range.end && splice[1] === range.start;
    return isFilled ? { start: splice[2], end: splice[3] } : map.follow(range);
  };
  return { exact, follow: (range) => map.follow(range) };
}

/** Finds ranges of one text in another: through the known changes, and by comparison across the rest. Throws FixError. */
export function locatorOf(from: Buffer, known: readonly KnownChange[], to: Buffer): (range: Range) => Range {
  const lastFrom = known.findLastIndex(({ before }) => before.equals(from));
  const lastTo = known.findLastIndex(({ after }) => after.equals(from));
  const route = from.equals(to) ? [] : known.slice(Math.max(lastFrom, lastTo + 1));
  const gaps = route.map(({ before }, index) => byComparison(route[index - 1]?.after ?? from, before));
  const rest = byComparison(route.at(-1)?.after ?? from, to);
  const directly = byComparison(from, to);
  return (range) => {
    const isInsertion = range.start === range.end;
    const steps = route.flatMap(({ map }, at) => [gaps[at] as Follower, throughLaterFix(map, isInsertion)]);
    const moved = chain([...steps, rest]).exact(range);
    const text = from.subarray(range.start, range.end);
    const isIntact = !(moved instanceof FixError) && to.subarray(moved.start, moved.end).equals(text);
    return isIntact ? moved : orThrow(directly.exact(range));
  };
}
