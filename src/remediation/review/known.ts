// Learns about the pull requests that earlier campaigns have opened.
import { BRANCH_PREFIX, type FileChange, type KnownReview, PositionMap } from '../../core/index.ts';
import { lineEdits } from '../../core/text/list-diff.ts';
import { stateChangesOf } from '../../plans/skipped.ts';
import { SuppressionSet, suppressedFixes } from '../../plans/suppression.ts';
import type { Forge, PullRequest } from '../../platform/forges/forge.ts';
import type { Git } from '../../platform/git/git.ts';
import { filesAtCommit } from '../../platform/git/queries.ts';
import { configurationOf, record, type Step } from '../step.ts';
import { recallRejections } from './commands.ts';
import { SEAL } from './commits.ts';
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

/** The commits by which Remedy's branches reached the base, the oldest first. A rebase leaves one for each rule. */
async function arrivals(git: Git, base: string, merges: ReadonlySet<string>): Promise<string[]> {
  const list = async (...filter: string[]): Promise<string[]> =>
    (await git.run(['rev-list', '--first-parent', '--min-parents=1', '--reverse', ...filter, base])).split('\n');
  const sealed = new Set(await list(`--grep=^${SEAL}`));
  return (await list()).filter((commit) => commit && (merges.has(commit) || sealed.has(commit)));
}

function changesIn({ folder }: Git, commit: string, files: readonly string[]): FileChange[] {
  const after = filesAtCommit(folder, commit, files);
  return [...filesAtCommit(folder, `${commit}^`, files)].flatMap(([path, old]) => {
    const now = after.get(path);
    if (!now) return [];
    const map = PositionMap.of(lineEdits(old, now));
    return { path, before: { bytes: old, mode: 0o644 }, after: { bytes: now, mode: 0o644 }, map };
  });
}

/**
 * Carries rejections through the merges that this ledger never saw. Otherwise a rejected finding would be offered
 * again as soon as another fix had rewritten its line.
 */
export async function catchUp(step: Step, git: Git, base: string, merges: ReadonlySet<string>): Promise<void> {
  const { ledger, campaign } = step;
  const suppressionSet = new SuppressionSet(ledger, campaign.repository);
  if (suppressionSet.isEmpty || !merges.size) return;
  for (const commit of await arrivals(git, base, merges)) {
    const files = (await git.filesChanged(`${commit}^`, commit)).filter((file) => suppressionSet.concern(file));
    if (files.length) suppressionSet.follow(changesIn(git, commit, files));
  }
  ledger.transaction(() => {
    suppressionSet.save();
    const states = ledger.events.findingStates(campaign.id);
    const held = suppressedFixes(ledger, campaign, (n) => states.of(n).outcome === 'ready');
    const summary = 'Earlier decisions hold for lines that merged fixes have rewritten';
    if (held.length) record(step, { type: 'caught-up', summary, stateChanges: stateChangesOf(held) });
  });
}
