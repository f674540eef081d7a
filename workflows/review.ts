// The life of a plan on a branch: open its review, wait, remind, expire, and verify what a person has merged.
import { HOUR_MS } from '../src/core/duration.ts';
import type { BranchFacts, OpenReviewFacts, ReviewFacts } from '../src/core/model/review.ts';
import type { PlanRef, RemediationInput } from '../src/core/model/temporal.ts';
import type { Inbox } from './inbox.ts';
import { land, offer } from './landing.ts';
import { acquireLock } from './lock.ts';
import { setSearchAttributes, type Timer } from './messages.ts';
import { forgeStep, step } from './steps.ts';
import { notify } from './webhook.ts';

/** When a review was acted on, it is looked at again at once. Otherwise it waits, for its poll or these timers. */
type Next = 'look again' | Timer[];

/** Tries the plan on the newest base in Remedy's worktree, through the same steps as any landing. */
async function build(input: RemediationInput, plan: PlanRef): Promise<void> {
  await using _lock = await acquireLock(`worktree/${plan.campaign}`);
  await forgeStep('Bring the worktree to the newest base').takeWorktree(plan);
  await offer(plan);
  const { buildKey, landing } = await step('Prove that the fixes may be run').beginBuild(plan);
  input.lastBuild = { key: buildKey, at: Date.now() };
  if (!landing) return;
  await land({ ...plan, landing });
  await step('Run the built-in checks').runBuiltInChecks(plan);
}

/** The same build would fail again, so it is repeated only after an hour, or when a person asks. */
async function buildUnlessJustTried(input: RemediationInput, plan: PlanRef, buildKey: string): Promise<boolean> {
  const wasJustTried = input.lastBuild?.key === buildKey && Date.now() - input.lastBuild.at < HOUR_MS;
  if (wasJustTried) await forgeStep('Say why there is no new branch').reportFailedBuild(plan);
  else await build(input, plan);
  return !wasJustTried;
}

async function open(input: RemediationInput, plan: PlanRef, facts: BranchFacts): Promise<Next> {
  if (facts.isEmpty) return withdraw(plan);
  return !facts.isPaused && (await buildUnlessJustTried(input, plan, facts.buildKey)) ? 'look again' : [];
}

async function withdraw(plan: PlanRef): Promise<Next> {
  await forgeStep('Withdraw the review').withdrawReview(plan);
  return 'look again';
}

/** Sends the reminder that is due, if it has not been sent. Returns the timer for the next. */
async function remind(input: RemediationInput, plan: PlanRef, age: number, every: number): Promise<Timer> {
  const number = Math.floor(age / every);
  if (number > (input.reminders ?? 0)) await forgeStep('Remind the reviewers').remindReviewers({ ...plan, number });
  input.reminders = number;
  return { name: 'Remind the reviewers', milliseconds: every - (age % every) };
}

async function keepOpen(input: RemediationInput, plan: PlanRef, facts: OpenReviewFacts): Promise<Next> {
  const { isEmpty, isOwn, isPaused, isOutOfDate, remindAfter, expireAfter } = facts;
  if (isEmpty && isOwn) return withdraw(plan);
  if (isEmpty) {
    await step('Leave the branch to those who have committed to it').leaveToAuthors(plan);
    return 'look again';
  }
  if (isPaused) return [];

  const age = Date.now() - facts.openedAt;
  if (expireAfter && age >= expireAfter) {
    await forgeStep('Expire the review').expireReview(plan);
    return 'look again';
  }
  if (isOutOfDate && isOwn && (await buildUnlessJustTried(input, plan, facts.buildKey))) return 'look again';
  if (isOutOfDate && !isOwn)
    await forgeStep("Say that the branch is someone else's").reportForeignCommit({ ...plan, head: facts.head });

  const timers: Timer[] = [];
  if (remindAfter) timers.push(await remind(input, plan, age, remindAfter));
  if (expireAfter) timers.push({ name: 'Expire the review', milliseconds: expireAfter - age });
  return timers;
}

async function verifyMerge(plan: PlanRef): Promise<Next> {
  await using _lock = await acquireLock(`worktree/${plan.campaign}`);
  await forgeStep('Bring the worktree to the merged revision').takeWorktree(plan);
  await step('Verify the merged revision').verifyMerge(plan);
  return 'look again';
}

async function actOn(input: RemediationInput, plan: PlanRef, facts: ReviewFacts): Promise<Next> {
  switch (facts.state) {
    case 'unopened':
      input.reminders = 0;
      return open(input, plan, facts);
    case 'unpublished':
      await forgeStep('Commit, push and open the pull request').publishReview(plan);
      return 'look again';
    case 'open':
      return keepOpen(input, plan, facts);
    case 'closed':
      await step('Record that the review was closed').recordClosed(plan);
      return 'look again';
    case 'merged':
      if (facts.isAccepted) return verifyMerge(plan);
      await step('Ask for a signature for the merge').reportUnacceptedMerge(plan);
      return [];
    default:
      return [];
  }
}

export async function review(input: RemediationInput, plan: PlanRef, inbox: Inbox): Promise<void> {
  setSearchAttributes(input, { phase: 'in-review' });
  for (let isAsked = false; ; ) {
    const facts = await forgeStep('Look at the review').inspectReview({ ...plan, isAsked });
    if (facts.state === 'ended') return;
    const next = await actOn(input, plan, facts);
    isAsked = false;
    if (next === 'look again') continue;

    const { poll, isOnce, hasNotices } = await step('Record that the review waits').markWaiting(plan);
    if (hasNotices) await notify(plan);
    if (isOnce) return step('Leave the review to the next run').leaveToNextRun(plan);
    const timers = [...next, { name: 'Look at the review again', milliseconds: poll }];
    await inbox.wait(timers.sort((a, b) => a.milliseconds - b.milliseconds)[0]);
    isAsked = !!(await inbox.take()).isAsked;
    if (isAsked) input.lastBuild = undefined;
  }
}
