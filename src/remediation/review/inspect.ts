// One look at a review, on its forge or its branch. It reports facts, and the workflow decides what follows.
import type { BranchBuild, BranchFacts, Review, ReviewFacts } from '../../core/index.ts';
import { millisecondsOf, numbersOf, required } from '../../core/index.ts';

import { suppressedFixes } from '../../plans/suppression.ts';
import type { PullRequest } from '../../platform/forges/forge.ts';
import type { Git } from '../../platform/git/git.ts';
import { signedFixes } from '../decide/approval.ts';
import { configurationOf, type Step } from '../step.ts';
import { reviewerOf, signerOf } from './acceptance.ts';
import { isOverdue } from './actions.ts';
import { buildKeyOf } from './build.ts';
import { obeyCommands } from './commands.ts';
import { isOwnCommit } from './commits.ts';
import { findingKeys, fixesBuilt } from './lifecycle.ts';
import { ReviewRemote } from './remote.ts';
import { Thread } from './thread.ts';

type Sight = Pick<PullRequest, 'state' | 'head' | 'mergeCommit'> & { pull?: PullRequest; thread?: Thread };

/** With no forge, merging the branch is a merge however it is done, and deleting it closes the review. */
async function lookAtBranch(git: Git, branch: string, build: BranchBuild, base: string): Promise<Sight> {
  const tip = git.commitOf(`refs/heads/${branch}`);
  const head = tip ?? git.commitOf(required(build.head, 'The head')) ?? build.base;
  const isEmptied = git.isAncestor(head, build.base);
  if (!isEmptied && git.merged(base, head) === (await git.treeOf(base)))
    return { state: 'merged', head, mergeCommit: base };
  return { state: tip && !isEmptied ? 'open' : 'closed', head };
}

/** It also records the commands in new comments, since those bear on what the review holds. */
async function lookAtPullRequest(step: Step, remote: ReviewRemote, review: Review, isAsked: boolean): Promise<Sight> {
  const forge = required(remote.forge, 'The forge');
  const pull = await forge.pullRequest(required(review.pull, 'The pull request').number);
  const thread = new Thread(remote, forge, pull);
  if (isAsked || pull.activity !== review.seen) {
    await obeyCommands(step, review.plan, thread);
    step.ledger.reviews.update(review.plan, { seen: pull.activity });
  }
  if (pull.state === 'merged' && pull.target !== remote.defaultBranch) return { state: 'closed', head: pull.head };
  // A forge learns of a push a moment after git does.
  const tip = pull.state === 'open' ? await remote.tipOf(pull.branch) : undefined;
  return { ...pull, head: tip ?? pull.head, pull, thread };
}

/** A base that merely moved is no cause: a new branch would void its approvals and run its CI again. */
function isOutOfDate(step: Step, git: Git, name: string, base: string, head: string): boolean {
  const { ledger, campaign } = step;
  const review = ledger.reviews.get(name);
  const build = required(review.published, 'The build');
  const fixes = fixesBuilt(step, build);
  const listed = new Set(review.keys);
  const rejected = numbersOf(
    suppressedFixes(ledger, campaign, () => true).filter(({ outcome }) => outcome === 'rejected'),
  );
  const holdsRejected = findingKeys(step, rejected).some(({ n, key }) => fixes.has(n) || listed.has(key));
  const signed = signedFixes(step, ledger.plans.current(name), null);
  const isOtherSigned = signed.size > 0 && (build.draft || !signerOf(step, build) || signed.size > fixes.size);
  return !!review.request || holdsRejected || isOtherSigned || !git.merged(base, head);
}

function branchFacts(step: Step, name: string, base: string): BranchFacts {
  const isEmpty = step.ledger.plans.head(name).phase === 'closed';
  return { isEmpty, isPaused: step.campaign.isPaused, buildKey: buildKeyOf(step, name, base) };
}

/** @param isAsked a person is waiting for the answer, so the comments are read even if they seem unchanged */
export async function inspectReview(step: Step, name: string, isAsked: boolean): Promise<ReviewFacts> {
  const { reviews } = step.ledger;
  const review = reviews.get(name);
  if (review.end) return { state: 'ended' };
  if (review.pending) return { state: 'unpublished' };
  const remote = await ReviewRemote.of(step);
  if (review.state === 'unopened') return { state: 'unopened', ...branchFacts(step, name, await remote.base()) };

  const { published, pull: address, openedAt } = review;
  const onForge = address && (await lookAtPullRequest(step, remote, review, isAsked));
  const base = await remote.base();
  const { state, head, mergeCommit, pull, thread } =
    onForge ?? (await lookAtBranch(remote.git, review.branch, published, base));
  const commit = mergeCommit ?? review.merge?.commit;
  if (commit && (state === 'merged' || review.merge)) {
    const by = signerOf(step, published) ?? (pull && (await reviewerOf(step, remote, pull)));
    reviews.advance(name, { state: 'merged', published, pull: address, openedAt, merge: { commit, by } });
    return { state: 'merged', isAccepted: !!by };
  }
  if (state !== 'open') return { state: state === 'closed' ? state : 'merging' };

  const { remindAfter, expireAfter } = configurationOf(step).options;
  const wasReopened = isOverdue(step, review) && (await thread?.hasSaid('expired'));
  const isOwn = await isOwnCommit(remote.git, await remote.fetch(head));
  const isStale = isOutOfDate(step, remote.git, name, base, head);
  if (!isStale && review.problem) reviews.update(name, { problem: undefined });
  return {
    state,
    ...branchFacts(step, name, base),
    head,
    isOwn,
    isOutOfDate: isStale,
    openedAt: openedAt ? Date.parse(openedAt) : Date.now(),
    remindAfter: remindAfter ? millisecondsOf(remindAfter) : undefined,
    expireAfter: expireAfter && !wasReopened ? millisecondsOf(expireAfter) : undefined,
  };
}
