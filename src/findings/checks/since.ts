// Works out how the checkout differs from a revision, for `remedy check`.
import type { FileChange, FileState } from '../../core/index.ts';
import { attempt, compareText, FixError, InputError, PositionMap, sha256 } from '../../core/index.ts';
import { NEW_FILE_MODE } from '../../plans/render.ts';
import { Tree } from '../../platform/files/tree.ts';
import { gitBytes, gitText } from '../../platform/git/git.ts';
import { checkedOutAt, commitNamed, differingFrom, filesAtCommit, headCommit } from '../../platform/git/queries.ts';
import { isInstalled } from '../../platform/scratch/sources.ts';

export interface ChangesSince {
  commit: string;
  changes: FileChange[];
  /** Changed files that could not be read, and why. */
  skipped: { path: string; reason: string }[];
}

/** Where HEAD left the revision. What the other branch has mended since is not this branch's doing. */
function forkPoint(root: string, revision: string): string {
  if (!headCommit(root)) throw new InputError(`--since needs a git repository with a commit, and ${root} is not one`);
  const commit = commitNamed(root, revision);
  if (!commit) throw new InputError(`--since: ${revision} is not a commit of this repository; fetch it first`);
  return gitText(root, 'merge-base', commit, 'HEAD') ?? commit;
}

/** Each renamed file's old path by its new one, as git finds them among tracked files. */
function trackedRenames(root: string, commit: string): Map<string, string> {
  const options = ['-M', '--diff-filter=R', '--name-status', '--relative', '-z', commit];
  const listed = gitBytes(root, ['diff-index', ...options])?.toString() ?? '';
  return new Map([...listed.matchAll(/R\d+\0([^\0]+)\0([^\0]+)\0/g)].map(([, from = '', to = '']) => [to, from]));
}

function changeOf(path: string, before: FileState | null, after: FileState | null, newPath?: string): FileChange {
  return { path, newPath, before, after, map: PositionMap.whole(before?.bytes, after?.bytes) };
}

/** Joins each deleted file to the new one that it became, so that its findings stay legacy. */
function withRenames(changes: readonly FileChange[], renames: ReadonlyMap<string, string>): FileChange[] {
  const deleted = new Map(changes.filter(({ after }) => !after).map((change) => [change.path, change]));
  const byContent = new Map<string, string[]>();
  for (const { path, before } of deleted.values())
    if (before) byContent.getOrInsert(sha256(before.bytes), []).push(path);
  const kept = changes.flatMap((change) => {
    const { path, before, after } = change;
    if (!after) return [];
    const from = before || !deleted.size ? undefined : (renames.get(path) ?? byContent.get(sha256(after.bytes))?.pop());
    const old = deleted.get(from ?? '');
    return old && deleted.delete(old.path) ? [changeOf(old.path, old.before, after, path)] : [change];
  });
  return [...kept, ...deleted.values()];
}

/** How the checkout, with its uncommitted and untracked files, differs from a revision. */
export function changesSinceRevision(root: string, revision: string): ChangesSince {
  const commit = forkPoint(root, revision);
  const paths = [...differingFrom(root, commit)].filter((path) => !path.split('/').some(isInstalled)).sort(compareText);
  const stored = filesAtCommit(root, commit, paths);
  const tree = new Tree(root);
  const skipped: ChangesSince['skipped'] = [];
  const changes = paths.flatMap((path) => {
    const after = attempt(() => tree.read(path));
    if (after instanceof FixError) {
      skipped.push({ path, reason: after.message });
      return [];
    }
    let bytes = stored.get(path);
    // Git may store LF for what it checks out as CRLF.
    if (bytes && after?.bytes.includes('\r\n') && !bytes.includes('\r\n'))
      bytes = checkedOutAt(root, commit, path) ?? bytes;
    if (bytes ? after?.bytes.equals(bytes) : !after) return [];
    return [changeOf(path, bytes ? { bytes, mode: after?.mode ?? NEW_FILE_MODE } : null, after)];
  });
  return { commit, changes: withRenames(changes, trackedRenames(root, commit)), skipped };
}
