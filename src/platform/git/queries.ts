// What git knows of a checkout's past. Paths are relative to `root`.
import { nulFields } from '../../core/index.ts';
import { gitBytes, gitText } from './git.ts';

export const DEFAULT_BRANCHES = ['origin/HEAD', 'origin/main', 'origin/master', 'main', 'master'];

export const headCommit = (root: string): string | undefined =>
  gitText(root, 'rev-parse', '--verify', '--quiet', 'HEAD');

export const isShallow = (root: string): boolean => gitText(root, 'rev-parse', '--is-shallow-repository') === 'true';

/** A file's bytes as a commit stores them. The commit's name may come from a report, so it must be a hash. */
export const fileAtCommit = (root: string, commit: string, file: string): Buffer | undefined =>
  /^[0-9a-f]{7,64}$/.test(commit) ? gitBytes(root, ['cat-file', 'blob', `${commit}:${file}`]) : undefined;

/** The commit that a name given by a person or a report stands for. */
export const commitNamed = (root: string, name: string): string | undefined =>
  gitText(root, 'rev-parse', '--verify', '--quiet', '--end-of-options', `${name}^{commit}`);

/** The tracked files that differ from a commit. Unlike `git diff`, it never refreshes the index on disk. */
export function differingFrom(root: string, commit: string): Set<string> {
  const options = ['--name-only', '--no-renames', '--relative', '-z'];
  const committed = nulFields(gitBytes(root, ['diff-tree', '-r', ...options, commit, 'HEAD']));
  return new Set(committed).union(uncommittedFiles(root));
}

/** The files with staged or unstaged changes, and those that git does not track yet. */
export function uncommittedFiles(root: string): Set<string> {
  const status = nulFields(gitBytes(root, ['status', '--porcelain', '--no-renames', '-uall', '-z', '--', '.']));
  const prefix = (status.length && gitText(root, 'rev-parse', '--show-prefix')) || '';
  return new Set(status.map((entry) => entry.slice('XY '.length + prefix.length)));
}

/** The files that a commit has modified since a time in milliseconds. */
export function modifiedSince(root: string, time: number): Set<string> {
  const since = `--since=${new Date(time).toISOString()}`;
  const options = ['--format=', '--name-only', '--diff-filter=M', '--no-renames', '--relative', '-z'];
  return new Set(nulFields(gitBytes(root, ['log', since, ...options])));
}

/** The content of blobs, by the names that they were asked for, read in one call. Missing ones are left out. */
export function readBlobs(root: string, names: readonly string[]): Map<string, Buffer> {
  const output = gitBytes(root, ['cat-file', '--batch'], names.map((name) => `${name}\n`).join(''));
  const found = new Map<string, Buffer>();
  if (!output) return found;
  let at = 0;
  for (const name of names) {
    const start = output.indexOf('\n', at) + 1;
    const [, type, size] = /^[0-9a-f]+ (\w+) (\d+)\n$/.exec(output.toString('utf8', at, start)) ?? [];
    at = type ? start + Number(size) + 1 : start;
    if (type === 'blob') found.set(name, output.subarray(start, at - 1));
  }
  return found;
}

/** The files as a commit stores them. Those that it does not hold are left out. */
export function filesAtCommit(root: string, commit: string, files: readonly string[]): Map<string, Buffer> {
  const prefix = `${commit}:./`;
  const names = files.flatMap((file) => (/[\r\n]/.test(file) ? [] : prefix + file));
  return new Map([...readBlobs(root, names)].map(([name, bytes]) => [name.slice(prefix.length), bytes]));
}

/** A file as checking the commit out would write it, with this checkout's line ends. */
export const checkedOutAt = (root: string, commit: string, file: string): Buffer | undefined =>
  gitBytes(root, ['cat-file', '--filters', `${commit}:./${file}`]);
