// Names a repository, so that all of its clones are known as one.
import { type FirstCheckout, sha256 } from '../../core/index.ts';
import { gitText } from '../git/git.ts';
import { headCommit, isShallow } from '../git/queries.ts';
import type { Ledger } from '../ledger/ledger.ts';

function holdsFirstCommitOf(root: string, id: string): boolean {
  const commit = /^git:([0-9a-f]{40,64})$/.exec(id)?.[1];
  return !!commit && gitText(root, 'rev-list', '--missing=print', '--no-walk', commit) === commit;
}

/** The same for the SSH and HTTPS addresses of a remote, and without any password in them. */
function originOf(root: string): string | undefined {
  const url = gitText(root, 'config', 'remote.origin.url');
  return url
    ?.replace(/^\w+:\/\//, '')
    .replace(/^[^/]*@/, '')
    .replace(':', '/')
    .replace(/\/?(\.git)?\/?$/, '');
}

/** A shallow clone lacks the first commit, so it is known by its remote or by a commit that both have. */
function areClones(a: FirstCheckout, b: FirstCheckout): boolean {
  if (!a.isShallow && !b.isShallow) return false;
  if (a.origin && a.origin === b.origin) return true;
  if (a.origin === b.root || b.origin === a.root) return true;
  return holdsFirstCommitOf(a.root, b.id) || holdsFirstCommitOf(b.root, a.id);
}

/** A checkout's first commit. A folder with no history is known by its path. */
function repositoryIdOf(root: string): string {
  const firstCommit = gitText(root, 'rev-list', '--first-parent', '--max-parents=0', 'HEAD');
  return firstCommit ? `git:${firstCommit}` : `folder:${sha256(root).slice(0, 40)}`;
}

/** What a ledger calls a repository: the same for every clone, also a shallow one. */
export function repositoryOf({ repositoryNames, firstCheckouts }: Ledger, root: string): string {
  const id = repositoryIdOf(root);
  if (!id.startsWith('git:')) return id;
  const known = repositoryNames.get(id);
  if (known) return known;
  const own: FirstCheckout = { id, root, origin: originOf(root), isShallow: isShallow(root) };
  const clone = firstCheckouts.all().find((other) => areClones(own, other));
  if (!clone) firstCheckouts.set(id, own);
  repositoryNames.set(id, clone?.id ?? id);
  return clone?.id ?? id;
}

/** Whether another ledger may have meant this repository. With no history to compare, it may. */
export function mayBeCloneOf(root: string, id: string): boolean {
  if (!headCommit(root) || isShallow(root)) return true;
  return holdsFirstCommitOf(root, id);
}
