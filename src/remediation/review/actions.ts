// What a review's workflow can do besides building and merging: wait, remind, say what holds it up, and end it.
import { millisecondsOf, NO_SETUP, type Review, type ReviewEnd, required, sha256, tokenOf } from '../../core/index.ts';
import { Git } from '../../platform/git/git.ts';
import { configurationOf, optionsOf, record, type Step } from '../step.ts';
import { hasNotices } from '../webhook.ts';
import { markerText } from './keys.ts';
import { endReview, pollOf, setProblem } from './lifecycle.ts';
import { checkoutOf } from './place.ts';
import { FOREIGN_COMMIT, moveLocalBranch } from './publish.ts';
import { ReviewRemote } from './remote.ts';
import { Thread } from './thread.ts';

const RETRY = 'It is tried again on the next base, after an hour, or at `remedy wait`.';

const titleOf = ({ pull, branch }: Review): string => pull?.url ?? branch;

export function isOverdue(step: Step, { openedAt = '' }: Review): boolean {
  const { expireAfter } = configurationOf(step).options;
  return !!expireAfter && Date.now() >= Date.parse(openedAt) + millisecondsOf(expireAfter);
}

/** Comments on the review's pull request, if it has one. False if that was said before. */
async function comment(step: Step, { pull }: Review, tag: string, text: string): Promise<boolean> {
  const remote = await ReviewRemote.of(step);
  return pull && remote.forge ? new Thread(remote, remote.forge, pull).say(tag, text) : true;
}

export interface ReviewWait {
  /** In how many milliseconds the review is to be looked at again. */
  poll: number;
  /** Set on a CI runner, which does what is due and then leaves the review to its next run. */
  isOnce: boolean;
  hasNotices: boolean;
}

export function markWaiting(step: Step, name: string): ReviewWait {
  const { ledger } = step;
  const options = optionsOf(step);
  const isOnce = !!options.once;
  const isAtWork = ledger.reviews.get(name).busy || ledger.plans.head(name).phase !== 'waiting';
  // With `once`, the review stays busy, so that the command follows it until it is left to the next run.
  if (isAtWork && !isOnce)
    ledger.transaction(() => {
      ledger.reviews.update(name, { busy: false });
      ledger.plans.updateHead(name, { phase: 'waiting' });
    });
  return { poll: pollOf(options), isOnce, hasNotices: hasNotices(step) };
}

/** Leaves the review as it is on the forge, for the runner's next run to find. */
export function leaveToNextRun({ ledger }: Step, name: string): void {
  ledger.transaction(() => {
    ledger.reviews.update(name, { busy: false, end: ledger.reviews.get(name).end ?? 'left' });
    ledger.plans.updateHead(name, { phase: 'closed' });
  });
}

/** Each reminder has its number, so that none is sent twice. */
export async function remindReviewers(step: Step, name: string, number: number): Promise<void> {
  const review = step.ledger.reviews.get(name);
  if (!(await comment(step, review, `reminder-${number}`, 'This pull request still waits for a review.'))) return;
  const summary = `${titleOf(review)} still waits for a review${review.label && ` by ${review.label}`}`;
  const key = `reminder ${name} ${number}`;
  record(step, { type: 'review-reminded', key, summary, data: { url: review.pull?.url } });
}

export function reportUnacceptedMerge(step: Step, name: string): void {
  const token = tokenOf({ name, digest: required(step.ledger.reviews.get(name).published, 'The build').planDigest });
  const problem = `It was merged with no person's approval, so it is not accepted. \`remedy approve ${token}\` accepts it.`;
  setProblem(step, name, problem);
}

export async function reportForeignCommit(step: Step, name: string, head: string): Promise<void> {
  const review = step.ledger.reviews.get(name);
  setProblem(step, name, FOREIGN_COMMIT);
  const tag = `foreign-${head.slice(0, 10)}-${review.request ?? 0}`;
  await comment(step, review, tag, `${FOREIGN_COMMIT} Please update it by hand.`);
}

/** Says why the last build brought no new branch. */
export async function reportFailedBuild(step: Step, name: string): Promise<void> {
  const { ledger, campaign } = step;
  const { problems = [] } = ledger.landings.ofCampaign(campaign.id).findLast(({ plan }) => plan === name) ?? {};
  if (!ledger.reviews.get(name).problem && problems.length) {
    const advice = optionsOf(step).setup ? [RETRY] : [NO_SETUP, RETRY];
    setProblem(step, name, [...problems, ...advice].join('\n'), true);
  }
  const review = ledger.reviews.get(name);
  const tag = `held-${sha256(`${review.published?.head} ${review.request}`).slice(0, 8)}`;
  if (review.problem)
    await comment(step, review, tag, 'Remedy could not make this branch again. `remedy status` says why.');
}

async function end(step: Step, review: Review, how: ReviewEnd, summary: string, reason: string): Promise<void> {
  await moveLocalBranch(new Git(checkoutOf(step.campaign), step), review.branch);
  endReview(step, review.plan, how, summary, reason);
}

async function closePullRequest(step: Step, { pull }: Review, body?: string): Promise<void> {
  if (pull) await (await ReviewRemote.of(step)).forge?.edit(pull.number, { state: 'closed', body });
}

/** Records that a person has closed the review. */
export function recordClosed(step: Step, name: string): Promise<void> {
  const review = step.ledger.reviews.get(name);
  return end(step, review, 'closed', `${titleOf(review)} was closed`, `its review, ${titleOf(review)}, was closed`);
}

export async function expireReview(step: Step, name: string): Promise<void> {
  const review = step.ledger.reviews.get(name);
  // A workflow's word is not authority for closing someone's pull request.
  if (review.end || !isOverdue(step, review)) return;
  await closePullRequest(step, review);
  const text = `Closed after ${optionsOf(step).expireAfter} with no decision. Reopen it to go on.`;
  await comment(step, review, 'expired', text);
  await end(step, review, 'closed', `Closed ${titleOf(review)}: it expired`, `its review, ${titleOf(review)}, expired`);
}

/** Ends a review that has no fix left. */
export async function withdrawReview(step: Step, name: string): Promise<void> {
  const review = step.ledger.reviews.get(name);
  if (review.end || step.ledger.plans.head(name).phase !== 'closed') return;
  await closePullRequest(step, review, `Withdrawn.\n\n${markerText({ ...review, keys: [] })}`);
  await comment(step, review, 'withdrawn', 'None of these fixes is left to make.');
  const title = titleOf(review);
  const summary = review.published ? `Closed ${title}: none of its fixes is left` : `No fix is left for ${title}`;
  await end(step, review, 'withdrawn', summary, 'its review was withdrawn');
}

/** Ends a review that has no fix left, and leaves its branch alone, since people have committed to it. */
export function leaveToAuthors(step: Step, name: string): void {
  const summary = `${titleOf(step.ledger.reviews.get(name))} is left to those who have committed to it`;
  endReview(step, name, 'left', summary, 'its review was left');
}
