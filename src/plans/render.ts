// Turns a selection of a plan's fixes into the bytes of files.
import type { Change, FileChange, FileOperation, FileState, Fix, FixSet, PlanContent, Range } from '../core/index.ts';
import { applyEdits, compareText, NO_BYTES, required, sameState } from '../core/index.ts';
import { packSelection } from './selection.ts';
import { type OwnedEdit, Weave } from './weave.ts';

export const NEW_FILE_MODE = 0o644;

/** Every path that a change reads or writes. */
export function pathsOf({ edits, operations }: Change): string[] {
  const paths = edits.map((edit) => edit.path);
  for (const operation of operations ?? []) {
    paths.push(operation.path);
    if (operation.kind === 'rename') paths.push(operation.to);
  }
  return paths.length > 1 ? [...new Set(paths)] : paths;
}

export function ownedEditsByFile(fixes: readonly Fix[]): Map<string, OwnedEdit[]> {
  const ownedEdits = new Map<string, OwnedEdit[]>();
  for (const { n, round = 0, edits } of fixes) {
    for (const edit of edits) ownedEdits.getOrInsert(edit.path, []).push({ edit, round, owners: [n] });
  }
  return ownedEdits;
}

const withExecutable = (mode: number, executable: boolean | undefined): number =>
  executable ? mode | ((mode & 0o444) >> 2) : mode & ~0o111;

function operate(change: FileChange, operation: FileOperation): void {
  if (operation.kind === 'delete') change.after = null;
  else if (operation.kind === 'rename') change.newPath = operation.to;
  else if (change.after) change.after.mode = withExecutable(change.after.mode, operation.executable);
}

/**
 * The files that the selected fixes change, in path order, each with its new bytes and position map.
 * What is shown, checked and written all comes from here.
 * @param selection finding numbers, with all that they need
 */
export function render(plan: PlanContent, selection: FixSet): FileChange[] {
  const ownedEdits = ownedEditsByFile(plan.fixes);
  const operations = new Map<string, FileOperation[]>();
  for (const fix of plan.fixes) {
    if (!fix.operations || !selection.has(fix.n)) continue;
    for (const operation of fix.operations) operations.getOrInsert(operation.path, []).push(operation);
  }
  const active = (owned: OwnedEdit): boolean => owned.owners.some((n) => selection.has(n));

  const changes: FileChange[] = [];
  for (const path of [...new Set([...ownedEdits.keys(), ...operations.keys()])].sort(compareText)) {
    const own = ownedEdits.get(path) ?? [];
    if (!operations.has(path) && !own.some(active)) continue;
    const before = plan.files.get(path) ?? null;
    const base = before?.bytes ?? NO_BYTES;
    const isDeleted = operations.get(path)?.some(({ kind }) => kind === 'delete');
    const edits = isDeleted ? [{ start: 0, end: base.length, text: '' }] : new Weave(base.length, own).flatten(active);
    const { bytes, map } = applyEdits(base, edits);
    const change: FileChange = { path, before, after: { bytes, mode: before?.mode ?? NEW_FILE_MODE }, map };
    for (const operation of operations.get(path) ?? []) operate(change, operation);
    if (change.newPath || !sameState(before, change.after)) changes.push(change);
  }
  return changes;
}

const lastRendered = new WeakMap<PlanContent, { selection: string; changes: readonly FileChange[] }>();

/** The same, remembered for the selection that a plan's checks, its write and its settling all ask about. */
export function changesOf(plan: PlanContent, fixes: FixSet): readonly FileChange[] {
  const selection = packSelection(fixes);
  const last = lastRendered.get(plan);
  if (last?.selection === selection) return last.changes;
  const changes = render(plan, fixes);
  lastRendered.set(plan, { selection, changes });
  return changes;
}

/** What each path holds once the changes are made. */
export function resultingFiles(changes: readonly FileChange[]): Map<string, FileState | null> {
  const files = new Map<string, FileState | null>();
  for (const { path, newPath, after } of changes) {
    files.set(path, newPath ? null : after);
    if (newPath) files.set(newPath, required(after, `the content of ${newPath}`));
  }
  return files;
}

/** The bytes of the base file that an edit of fix `n` comes down on, whatever its round. */
export interface Footprint extends Range {
  n: number;
}

/** Looks up the selected fixes' footprints in a file. Nothing is worked out before it is asked for. */
export function footprintsOf(plan: PlanContent, selection: FixSet): (path: string) => Footprint[] {
  const known = new Map<string, Footprint[]>();
  let ownedEdits: Map<string, OwnedEdit[]> | undefined;
  return (path) =>
    known.getOrInsertComputed(path, () => {
      ownedEdits ??= ownedEditsByFile(plan.fixes);
      const own = ownedEdits.get(path) ?? [];
      const weave = new Weave(plan.files.get(path)?.bytes.length ?? 0, own);
      return [...new Set(own.map(({ round }) => round))]
        .flatMap((round) => [...weave.place(round, () => false)])
        .flatMap(([{ owners }, { start, end }]) => owners.map((n) => ({ n, start, end })))
        .filter(({ n }) => selection.has(n));
    });
}
