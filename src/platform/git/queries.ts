// What git knows of a checkout's past. Paths are relative to `root`.
import { nulFields } from '../../core/strings.ts';
import { gitBytes, gitText } from './git.ts';

export const DEFAULT_BRANCHES = ['origin/HEAD', 'origin/main', 'origin/master', 'main', 'master'];

/** The commit that a name given by a person or a report stands for. */
export function commitNamed(root: string, name: string): string | undefined {
  return gitText(root, 'rev-parse', '--verify', '--quiet', '--end-of-options', `${name}^{commit}`);
}

/** The tracked files that differ from a commit. Unlike `git diff`, it never refreshes the index on disk. */
export function differingFrom(root: string, commit: string): Set<string> {
  const options = ['--name-only', '--no-renames', '--relative', '-z'];
  return new Set([
    ...nulFields(gitBytes(root, ['diff-tree', '-r', ...options, commit, 'HEAD'])),
    ...uncommittedFiles(root),
  ]);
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

/** The files as a commit stores them, read in one call. Those that it does not hold are left out. */
export function filesAtCommit(root: string, commit: string, files: readonly string[]): Map<string, Buffer> {
  const asked = files.filter((file) => !/[\r\n]/.test(file));
  const output = gitBytes(root, ['cat-file', '--batch'], asked.map((file) => `${commit}:./${file}\n`).join(''));
  const found = new Map<string, Buffer>();
  let at = 0;
  for (const file of asked) {
    if (!output) break;
    const start = output.indexOf('\n', at) + 1;
    const [, type, size] = /^[0-9a-f]+ (\w+) (\d+)\n$/.exec(output.toString('utf8', at, start)) ?? [];
    at = type ? start + Number(size) + 1 : start;
    if (type === 'blob') found.set(file, output.subarray(start, at - 1));
  }
  return found;
}

/** A file as checking the commit out would write it, with this checkout's line ends. */
export function checkedOutAt(root: string, commit: string, file: string): Buffer | undefined {
  return gitBytes(root, ['cat-file', '--filters', `${commit}:./${file}`]);
}
