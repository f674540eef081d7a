import { sha256 } from '../contracts/hash.js';
import { gitText } from '../workspace/git.js';

/** The same for every clone of a repository: its first commit. A folder with no history is known by its path. */
export function repositoryIdOf(root: string): string {
  const firstCommit = gitText(root, 'rev-list', '--first-parent', '--max-parents=0', 'HEAD');
  return firstCommit ? `git:${firstCommit}` : `folder:${sha256(root).slice(0, 40)}`;
}
