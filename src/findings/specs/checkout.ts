import fs from 'node:fs';
import { attempt, FixError, InputError } from '../../core/index.ts';
import { Tree } from '../../platform/files/tree.ts';
import { commitNamed, differingFrom, uncommittedFiles } from '../../platform/git/queries.ts';
import { Snapshot } from '../../platform/snapshot/snapshot.ts';
import { type Files, SpecTree } from './tree.ts';

/** The project's own files, each read at most once. */
export function filesOf(root: string): Files {
  const { entries } = new Snapshot(root);
  const tree = new Tree(root);
  const known = new Map<string, Buffer | null>();
  const load = (file: string): Buffer | null => {
    const state = attempt(() => tree.read(entries.get(file) === 'link' ? tree.contain(`${root}/${file}`) : file));
    return state instanceof FixError ? null : (state?.bytes ?? null);
  };
  return { paths: [...entries.keys()], read: (file) => known.getOrInsertComputed(file, () => load(file)) ?? undefined };
}

export function openSpecTree(root: string): SpecTree {
  const tree = fs.existsSync(`${root}/tasks`) ? new SpecTree(filesOf(root)) : undefined;
  if (tree?.tickets.length) return tree;
  throw new InputError(`${root} is not a spec-driven repository: it has no tasks/SCOPE/NAME.task-NN.md`);
}

/** The files that differ from a commit, new ones included. In a plain folder, none is known to. */
export function changedSince(root: string, revision?: string): Set<string> {
  if (revision === undefined) return uncommittedFiles(root);
  const commit = commitNamed(root, revision);
  if (!commit) throw new InputError(`${revision} is not a commit of ${root}`);
  return differingFrom(root, commit);
}
