// How a review begins and ends in the ledger.
import type { Config, Finding, FixSet, SkippedFix, StateChange } from '../../core/index.ts';
import { BRANCH_PREFIX, millisecondsOf, numbersOf } from '../../core/index.ts';
import type { BranchBuild, KnownReview, Marker, Review, ReviewEnd } from '../../core/model/review.ts';

import { packSelection, readyFixes, unpackSelection } from '../../plans/selection.ts';
import { stateChangesOf } from '../../plans/skipped.ts';
import { record, type Step } from '../step.ts';
import { keyOf } from './keys.ts';
import { checkoutOf } from './place.ts';

function blank({ ledger, campaign }: Step, plan: string): Pick<Review, 'plan' | 'campaign' | 'label' | 'busy'> {
  return { plan, campaign: campaign.id, label: ledger.plans.head(plan).label, busy: true };
}

/** A branch serves one review, so that no pull request is reopened and nothing on an old branch is overwritten. */
export function freeBranch({ ledger, campaign }: Step, share: string, others: readonly KnownReview[] = []): string {
  const holdsItsBranch = ({ pull, end, published, campaign: owner }: Review): boolean => {
    if (pull) return true;
    if (end) return end !== 'left' && !!published;
    return !ledger.campaigns.get(owner).end;
  };
  const earlier = ledger.reviews.ofCheckout(checkoutOf(campaign)).filter(holdsItsBranch);
  const known = ledger.knownReviews.get(campaign.id) ?? [];
  const used = new Set([...earlier, ...known, ...others].map(({ branch }) => branch));
  let branch = BRANCH_PREFIX + share;
  for (let count = 2; used.has(branch); count++) branch = `${BRANCH_PREFIX}${share}-${count}`;
  return branch;
}

/** From here on the plan's steps work in Remedy's worktree, and no approval of it writes to the checkout. */
export function beginReview(step: Step, plan: string, marker: Marker, others?: readonly KnownReview[]): void {
  const keys = findingKeys(step, readyFixes(step.ledger.plans.current(plan).fixes)).map(({ key }) => key);
  const branch = freeBranch(step, marker.share, others);
  step.ledger.reviews.put({ ...blank(step, plan), ...marker, state: 'unopened', keys, branch });
}

/** An approval of a plan on a branch is acted on by its review, which the first approval for a branch begins. */
export function sendToBranch(step: Step, plan: string): void {
  const scope = step.campaign.id;
  if (step.ledger.reviews.find(plan)) step.ledger.reviews.update(plan, { busy: true, problem: undefined });
  else beginReview(step, plan, { share: plan, scope });
}

/** @param listed the fixes that the pull request says it holds */
export function adoptReview(step: Step, plan: string, known: KnownReview, listed: FixSet): void {
  const { ledger } = step;
  const { share, scope, keys, branch, pull, openedAt, head } = known;
  const { digest, fixes } = ledger.plans.current(plan);
  const members = numbersOf(fixes).filter((n) => listed.has(n));
  const published = { planDigest: digest, selection: packSelection(new Set(members)), base: '', head };
  ledger.reviews.put({ ...blank(step, plan), state: 'open', share, scope, keys, branch, pull, openedAt, published });
  // Its text has been through the checks, and a signature must be able to accept it.
  ledger.plans.updateHead(plan, { checked: digest });
  const stateChanges: StateChange[] = [{ members, status: 'in-review' }];
  record({ ...step, plan }, { type: 'adopted', summary: `Looking after ${pull?.url}`, stateChanges });
}

/** Ends a review and its plan. The fixes that are still in it go back to being proposals, with this reason. */
export function endReview(step: Step, plan: string, end: ReviewEnd, summary: string, reason: string): void {
  const { ledger } = step;
  ledger.transaction(() => {
    const head = ledger.plans.head(plan);
    const left = head.phase === 'closed' ? [] : [...readyFixes(ledger.plans.fixes(head.digest))];
    const states = ledger.events.findingStates(step.campaign.id);
    const members = left.filter((n) => states.of(n).outcome === 'ready');
    const skips = members.map((n): SkippedFix => ({ n, outcome: 'deferred', reason }));
    const { pull } = ledger.reviews.update(plan, { end, busy: false, pending: undefined, problem: undefined });
    ledger.plans.updateHead(plan, { phase: 'closed' });
    const stateChanges: StateChange[] = [...stateChangesOf(skips), { members, status: 'proposed' }];
    record(step, { type: `review-${end}`, summary, data: { url: pull?.url }, stateChanges });
  });
}

/** Says why a review waits. Each distinct cause is recorded, and so noticed, once. */
export function setProblem(step: Step, plan: string, problem: string, hasFailed = false): void {
  const { pull, branch } = step.ledger.reviews.update(plan, { problem, hasFailed });
  const key = `held ${plan} ${problem.slice(0, 500)}`;
  record(step, { type: 'review-held', key, summary: `${branch}: ${problem}`, data: { url: pull?.url } });
}

export const pollOf = ({ poll = '5m' }: Config): number => millisecondsOf(poll);

export const findingsOf = ({ ledger, campaign }: Step, numbers: Iterable<number>): Finding[] =>
  Array.from(ledger.findings.numbered(campaign.id, numbers).values(), ({ finding }) => finding);

export const findingKeys = (step: Step, numbers: Iterable<number>): { n: number; key: string }[] =>
  findingsOf(step, numbers).map((finding) => ({ n: finding.n, key: keyOf(finding) }));

export const fixesBuilt = ({ ledger }: Step, { planDigest, selection }: BranchBuild): FixSet =>
  unpackSelection(ledger.plans.fixes(planDigest), selection);
