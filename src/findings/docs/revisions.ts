// Reads files as they were at the commit that the audit compares with.
import { decode, foldersOf, InputError, NO_BYTES, nulFields } from '../../core/index.ts';
import type { Snapshot } from '../../platform/files/snapshot.ts';
import { gitBytes, gitText } from '../../platform/git/git.ts';
import { commitNamed, DEFAULT_BRANCHES, headCommit, readBlobs } from '../../platform/git/queries.ts';

/** The commit that citations are compared with: the named one, else the merge base with the default branch. */
export function baseCommit(root: string, since: string | undefined): string | undefined {
  if (since !== undefined) {
    const commit = commitNamed(root, since);
    if (!commit) throw new InputError(`--since ${since}: this repository has no such commit`);
    return commit;
  }
  const known = gitBytes(root, ['cat-file', '--batch-check=%(objectname)'], `${DEFAULT_BRANCHES.join('\n')}\n`);
  const branch = known?.toString().match(/^[0-9a-f]+$/m)?.[0];
  return (branch && gitText(root, 'merge-base', 'HEAD', branch)) ?? headCommit(root);
}

/** Git's objects, read many to a process. */
export class GitObjects {
  private readonly root: string;
  private readonly known = new Map<string, Buffer>();

  constructor(root: string) {
    this.root = root;
  }

  fetch(ids: readonly string[]): void {
    const wanted = [...new Set(ids)].filter((id) => !this.known.has(id));
    if (!wanted.length) return;
    const found = readBlobs(this.root, wanted);
    for (const id of wanted) this.known.set(id, found.get(id) ?? NO_BYTES);
  }

  bytesOf(id: string): Buffer {
    this.fetch([id]);
    return this.known.get(id) ?? NO_BYTES;
  }
}

/** One commit beside the snapshot. */
export class Baseline {
  readonly commit: string;
  private readonly snapshot: Snapshot;
  private readonly objects: GitObjects;
  /** The paths that may differ between the two. */
  readonly changed: string[];
  private listing?: { files: Map<string, string>; folders: Set<string> };

  constructor(commit: string, snapshot: Snapshot, objects: GitObjects) {
    this.commit = commit;
    this.snapshot = snapshot;
    this.objects = objects;
    // Unlike `git diff`, this never rewrites the index.
    const differing = nulFields(gitBytes(snapshot.root, ['diff-index', '--name-only', '-z', commit, '--']));
    this.changed = [...new Set([...differing, ...snapshot.untracked, ...snapshot.overlay.keys()])].sort();
  }

  private get tree(): NonNullable<Baseline['listing']> {
    if (this.listing) return this.listing;
    const files = new Map<string, string>();
    for (const line of nulFields(gitBytes(this.snapshot.root, ['ls-tree', '-r', '-z', this.commit]))) {
      const tab = line.indexOf('\t');
      files.set(line.slice(tab + 1), line.slice(line.lastIndexOf(' ', tab) + 1, tab));
    }
    this.listing = { files, folders: foldersOf(files.keys()) };
    return this.listing;
  }

  has(name: string): boolean {
    return this.tree.files.has(name) || this.tree.folders.has(name);
  }

  idOf(file: string): string | undefined {
    return this.tree.files.get(file);
  }

  /** Each file's text at the commit; empty where it did not exist. */
  textsOf(files: readonly string[]): string[] {
    const ids = files.map((file) => this.idOf(file));
    this.objects.fetch(ids.filter((id) => id !== undefined));
    return ids.map((id) => (id ? decode(this.objects.bytesOf(id)) : ''));
  }
}
