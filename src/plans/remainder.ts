// Works out the plan that is left after a landing.
import type { Edit, FileOperation, FileState, Fix, FixSet, PlanContent } from '../core/index.ts';
import { changesOf, ownedEditsByFile, pathsOf, resultingFiles } from './render.ts';
import { type OwnedEdit, Weave } from './weave.ts';

const operationKey = (operation: FileOperation): string => JSON.stringify(operation);

/**
 * The plan that is left once some fixes have landed and others were dropped, bound to the bytes that result.
 * A fix whose every edit was shared with one that landed stays, with nothing left to change.
 * @param landed with all that they need
 * @param dropped with all that need them
 */
export function remainder(plan: PlanContent, landed: FixSet, dropped: FixSet): PlanContent {
  const stays = (n: number): boolean => !landed.has(n) && !dropped.has(n);
  const kept = plan.fixes.filter((fix) => stays(fix.n));
  if (!kept.length) return { files: new Map(), fixes: [] };

  const changes = landed.size ? changesOf(plan, landed) : [];
  const renamed = new Map(changes.map(({ path, newPath }) => [path, newPath ?? path]));
  const pathNow = (path: string): string => renamed.get(path) ?? path;
  const made = plan.fixes.filter(({ n }) => landed.has(n)).flatMap(({ operations }) => operations ?? []);
  const done = new Set(made.map(operationKey));

  const edits = new Map<number, Edit[]>();
  for (const [path, ownedEdits] of ownedEditsByFile(plan.fixes)) {
    const rounds = new Set(ownedEdits.filter((owned) => owned.owners.some(stays)).map((owned) => owned.round));
    if (!rounds.size) continue;
    const weave = new Weave(plan.files.get(path)?.bytes.length ?? 0, ownedEdits);
    for (const round of rounds) {
      const applied = (owned: OwnedEdit): boolean =>
        owned.owners.some((n) => landed.has(n) || (owned.round < round && stays(n)));
      for (const [owned, edit] of weave.place(round, applied)) {
        for (const n of owned.owners) edits.getOrInsert(n, []).push({ ...edit, path: pathNow(path) });
      }
    }
  }

  const fixes = kept.map((fix): Fix => {
    const needs = fix.needs?.filter(stays);
    const left = fix.operations?.filter((operation) => !done.has(operationKey(operation))) ?? [];
    const operations = left.length ? left.map((each) => ({ ...each, path: pathNow(each.path) })) : undefined;
    return { ...fix, edits: edits.get(fix.n) ?? [], needs: needs?.length ? needs : undefined, operations };
  });
  return bind(fixes, new Map([...plan.files, ...resultingFiles(changes)]));
}

/** A plan of these fixes that binds only the files that they touch. */
export function bind(fixes: readonly Fix[], known: ReadonlyMap<string, FileState | null>): PlanContent {
  const files = new Map<string, FileState | null>();
  for (const fix of fixes) for (const path of pathsOf(fix)) files.set(path, known.get(path) ?? null);
  return { files, fixes };
}
