import { isExecutable, sameState } from '../core/model/file-state.ts';
import type { Edit, FileOperation, FileState, Fix, PlanContent } from '../core/model/records.ts';
import { bind } from './remainder.ts';
import { pathsOf, render } from './render.ts';
import type { KnownChange } from './route.ts';
import type { Ties } from './ties.ts';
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
    for (const { path, newPath, before, after, map } of render({ files, fixes }, new Set(fixes.map(({ n }) => n)))) {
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
        give(all, { path: name, start: 0, end: 0, text }, [
          { kind: 'create', path: name, executable: isExecutable(state) },
        ]);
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
