import { BRANCH_PREFIX, type KnownReview } from '../../core/index.ts';
import type { Forge, PullRequest } from '../../platform/forges/forge.ts';
import { configurationOf, type Step } from '../step.ts';
import { catchUp } from './catching-up.ts';
import { recallRejections } from './commands.ts';
import { markerIn } from './keys.ts';
import { checkoutOf } from './place.ts';
import { ReviewRemote } from './remote.ts';
import { Thread } from './thread.ts';

async function knownOf(remote: ReviewRemote, pull: PullRequest): Promise<KnownReview[]> {
  const { number, url, state, branch, head, createdAt: openedAt } = pull;
  const marker = markerIn(pull.body);
  if (!marker) return [];
  const files = state === 'open' ? await remote.git.filesChanged(await remote.base(), await remote.fetch(head)) : [];
  const keys = state === 'merged' ? [] : marker.keys;
  return [{ ...marker, keys, state, branch, head, openedAt, pull: { number, url }, files }];
}

/** Reads every pull request of Remedy's, and honours the rejections in their comments. */
async function survey(step: Step, remote: ReviewRemote, forge: Forge): Promise<KnownReview[]> {
  const trusted = new Map([[await remote.self(), Promise.resolve(true)]]);
  const pulls: PullRequest[] = [];
  // Anyone who can read may open a pull request from one of Remedy's branches, and write what they like in it.
  for (const pull of await forge.pullRequests(BRANCH_PREFIX))
    if (await trusted.getOrInsertComputed(pull.author, () => forge.canWrite(pull.author))) pulls.push(pull);
  const merges = new Set(pulls.flatMap(({ mergeCommit }) => mergeCommit ?? []));
  if (configurationOf(step).options.once) await catchUp(step, remote.git, await remote.base(), merges);
  const threads = pulls.filter(({ comments }) => comments).map((pull) => new Thread(remote, forge, pull));
  await recallRejections(step, threads);
  const known: KnownReview[] = [];
  for (const pull of pulls) known.push(...(await knownOf(remote, pull)));
  return known;
}

/** The first call reads the forge's whole list; later ones only what was open. */
export async function refreshKnown(step: Step): Promise<void> {
  const { ledger, campaign } = step;
  const remote = await ReviewRemote.of(step);
  const { forge } = remote;
  if (!forge) return;
  const last = ledger.knownReviews.get(campaign.id);
  const known = last ? [] : await survey(step, remote, forge);
  const own = new Set(ledger.reviews.ofCampaign(campaign.id).map(({ pull }) => pull?.number));
  for (const review of last ?? []) {
    const number = review.state === 'open' && !own.has(review.pull?.number) && review.pull?.number;
    known.push(...(number ? await knownOf(remote, await forge.pullRequest(number)) : [review]));
  }
  ledger.knownReviews.set(campaign.id, known);
}

/** The repository's reviews that are not this campaign's. Only one that nobody looks after has a `head`. */
export function otherReviews({ ledger, campaign }: Step): KnownReview[] {
  const onForge = !!ledger.reviewTargets.get(campaign.id)?.forge;
  const claimed = new Set<string>();
  const others: KnownReview[] = [];
  for (const review of ledger.reviews.ofCheckout(checkoutOf(campaign))) {
    const { plan, share, scope, keys, branch, pull, openedAt, end } = review;
    const isLive = !end && !ledger.campaigns.get(review.campaign).end;
    if (isLive || review.campaign === campaign.id) claimed.add(branch);
    // A pull request can be reopened, so there the forge has the last word.
    if (review.campaign === campaign.id || !(isLive || (end === 'closed' && !(onForge && pull)))) continue;
    const files = isLive ? ledger.plans.header(ledger.plans.head(plan).digest).files.map(([file]) => file) : [];
    const state = isLive ? (review.merge ? 'merged' : 'open') : 'closed';
    others.push({ share, scope, keys, branch, pull, openedAt, files, state });
  }
  const known = ledger.knownReviews.get(campaign.id) ?? [];
  return [...others, ...known.filter(({ branch }) => !claimed.has(branch))];
}
