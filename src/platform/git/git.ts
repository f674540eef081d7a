import { spawnSync } from 'node:child_process';
import { LIMITS } from '../../core/limits.ts';

// A hook or an alias sets these for its own repository, which need not be the one that is asked about.
export const REPOSITORY_VARIABLES = { GIT_DIR: undefined, GIT_WORK_TREE: undefined, GIT_INDEX_FILE: undefined };

/** What a read-only git command prints; undefined where it fails, as it does in a plain folder. */
export function gitBytes(root: string, args: readonly string[], input?: string): Buffer | undefined {
  const { status, stdout } = spawnSync('git', ['--no-optional-locks', '--literal-pathspecs', '-C', root, ...args], {
    env: { ...process.env, ...REPOSITORY_VARIABLES },
    input,
    maxBuffer: LIMITS.reportBytes,
  });
  return status === 0 ? stdout : undefined;
}

export function gitText(root: string, ...args: string[]): string | undefined {
  return gitBytes(root, args)?.toString().trim() || undefined;
}

export function headCommit(root: string): string | undefined {
  return gitText(root, 'rev-parse', '--verify', '--quiet', 'HEAD');
}

export const isShallow = (root: string): boolean => gitText(root, 'rev-parse', '--is-shallow-repository') === 'true';

/** A file's bytes as a commit stores them. The commit may come from a report, so only a hash is taken for one. */
export function fileAtCommit(root: string, commit: string, file: string): Buffer | undefined {
  return /^[0-9a-f]{7,64}$/.test(commit) ? gitBytes(root, ['cat-file', 'blob', `${commit}:${file}`]) : undefined;
}
