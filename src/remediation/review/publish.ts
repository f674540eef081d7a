// Pushes a review's branch, and opens or updates its pull request.
import { type BranchBuild, counted, type Finding, type Review, StepError, tokenOf } from '../../core/index.ts';
import type { Forge, PullRequest } from '../../platform/forges/forge.ts';
import type { Git } from '../../platform/git/git.ts';
import { record, type Step } from '../step.ts';
import { signerOf } from './acceptance.ts';
import { isOwnText } from './authority.ts';
import { unprotected } from './build.ts';
import { commitByRule, isOwnCommit } from './commits.ts';
import { describe } from './description.ts';
import { keyOf } from './keys.ts';
import { findingsOf, fixesBuilt, setProblem } from './lifecycle.ts';
import { ReviewRemote } from './remote.ts';

export const FOREIGN_COMMIT = "The branch holds someone else's commit, so Remedy leaves it as it is.";

async function isCheckedOut(git: Git, branch: string): Promise<boolean> {
  return (await git.run(['worktree', 'list', '--porcelain'])).split('\n').includes(`branch refs/heads/${branch}`);
}

/** Moves a local branch, or with no commit deletes it. Returns why not, where that would disturb someone's work. */
export async function moveLocalBranch(git: Git, branch: string, commit?: string): Promise<string | undefined> {
  const ref = `refs/heads/${branch}`;
  const tip = git.commitOf(ref);
  if (tip === commit) return undefined;
  if (tip && !(await isOwnCommit(git, tip))) return FOREIGN_COMMIT;
  if (tip && (await isCheckedOut(git, branch))) return 'The branch is checked out, so Remedy leaves it as it is.';
  await git.run(['update-ref', ...(commit ? [ref, commit] : ['-d', ref]), tip ?? '']);
  return undefined;
}

/** A branch that holds the same tree on the same base stays, with the approvals that it has. */
async function headFor(step: Step, git: Git, pending: BranchBuild, findings: Finding[], tip?: string): Promise<string> {
  const rules = new Map(findings.map(({ n, rule }) => [n, rule]));
  const plan = step.ledger.plans.load(pending.planDigest);
  const head = await commitByRule(git, pending.base, plan, new Set(rules.keys()), (n) => rules.get(n) ?? '');
  const isSame = tip && (await git.treeOf(tip)) === (await git.treeOf(head)) && git.isAncestor(pending.base, tip);
  return isSame ? tip : head;
}

/**
 * Every step can be repeated: after a crash it finds the branch pushed, or the pull request open.
 * Undefined when the pull request was merged or closed while its next version was being tested.
 */
async function toForge(
  step: Step,
  remote: ReviewRemote,
  forge: Forge,
  review: Review,
  pending: BranchBuild & { head: string },
  findings: Finding[],
  tip?: string,
): Promise<PullRequest | undefined> {
  const { branch } = review;
  const description = describe(step, review, pending, findings);
  const existing = review.pull
    ? await forge.pullRequest(review.pull.number)
    : tip && (await forge.pullRequests(branch)).findLast((pull) => pull.branch === branch && pull.head === tip);
  if (existing && existing.state !== 'open' && tip !== pending.head) return undefined;
  if (tip !== pending.head) await remote.push(branch, pending.head, tip);
  if (!existing) return forge.open(branch, remote.defaultBranch, description);
  if (existing.state === 'open') await forge.edit(existing.number, description);
  return existing;
}

/** Puts a tested build on its branch and, unless it is a draft, on the forge. */
export async function publish(step: Step, name: string): Promise<void> {
  const { ledger } = step;
  const { pending, branch, published } = ledger.reviews.get(name);
  if (!pending) return;
  const remote = await ReviewRemote.of(step);
  const { git, reviewTarget } = remote;
  const forge = pending.draft ? undefined : remote.forge;
  const selection = fixesBuilt(step, pending);
  if (branch === reviewTarget.defaultBranch) throw new StepError('A review is never presented on the default branch');
  if (forge && !signerOf(step, pending)) {
    if (!isOwnText(ledger.plans.load(pending.planDigest), selection))
      throw new StepError('No signature covers this text');
    if (!(await remote.checkProtection()))
      throw new StepError(`Nothing was pushed: ${unprotected(reviewTarget.defaultBranch)}.`);
  }
  const giveUp = (problem?: string): void => {
    ledger.reviews.update(name, { pending: undefined });
    if (problem) setProblem(step, name, problem);
  };

  const findings = findingsOf(step, selection);
  const tip = forge ? await remote.tipOf(branch) : git.commitOf(`refs/heads/${branch}`);
  const head = pending.head ?? (await headFor(step, git, pending, findings, tip ?? published?.head));
  if (tip && tip !== head && !(await isOwnCommit(git, tip))) return giveUp(FOREIGN_COMMIT);
  const made = { ...pending, head };
  const keys = findings.map((finding) => keyOf(finding));
  const review = { ...ledger.reviews.update(name, { pending: made }), keys };
  const obstacle = await moveLocalBranch(git, branch, head);
  if (obstacle && !forge) return giveUp(obstacle);
  const pull = forge && (await toForge(step, remote, forge, review, made, findings, tip));
  if (forge && !pull) return giveUp();

  ledger.transaction(() => {
    const openedAt = pull?.createdAt ?? review.openedAt ?? new Date().toISOString();
    const address = pull && { number: pull.number, url: pull.url };
    ledger.reviews.advance(name, { state: 'open', published: made, pull: address, openedAt });
    ledger.reviews.update(name, { keys: review.keys, pending: undefined, request: undefined, problem: undefined });
    const isNew = pull ? !review.pull : !published;
    const token = tokenOf({ name, digest: pending.planDigest });
    const caveat = pending.draft ? `, untested and unpushed until ${token} is approved` : '';
    record(step, {
      type: isNew ? 'review-opened' : 'review-updated',
      summary: `${isNew ? 'Opened' : 'Updated'} ${pull?.url ?? branch} with ${counted(selection.size, 'fix')}${caveat}`,
      data: { url: pull?.url, branch, commit: head, base: pending.base },
      stateChanges: [{ members: [...selection], status: 'in-review' }],
    });
  });
}
