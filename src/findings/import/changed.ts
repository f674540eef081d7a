// Works out which findings a campaign's options select, such as those in changed files.
import { type Config, InputError } from '../../core/index.ts';
import type { Scope } from '../../plans/matching.ts';
import { gitText } from '../../platform/git/git.ts';
import { commitNamed, DEFAULT_BRANCHES, differingFrom, headCommit } from '../../platform/git/queries.ts';

/** The files that differ from where this branch left its base, uncommitted and untracked ones included. */
function changedOnBranch(root: string, base: string | undefined): Set<string> {
  if (!headCommit(root)) throw new InputError('--changed needs a git repository with a commit');
  const tips = (base ? [base] : DEFAULT_BRANCHES).flatMap((name) => commitNamed(root, name) ?? []);
  if (base && !tips.length) throw new InputError(`--changed-since: ${base} is not a commit of this repository`);
  // On the default branch itself, what has not been pushed is this branch's work.
  const head = headCommit(root);
  const others = tips.filter((tip) => tip !== head);
  const fork = tips.length && gitText(root, 'merge-base', 'HEAD', ...(others.length ? others : tips));
  const advice = 'fetch its base, or name it with --changed-since';
  if (!fork) throw new InputError(`--changed cannot tell where this branch began; ${advice}`);
  return differingFrom(root, fork);
}

/** What a campaign's options select. */
export function scopeOf(root: string, { rules, paths, ids, changed, changedSince }: Config): Scope {
  return { rules, paths, ids, files: changed || changedSince ? changedOnBranch(root, changedSince) : undefined };
}
