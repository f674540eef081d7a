// Says where a campaign stands.
import type { CampaignState, CheckSummary, Coverage, OutcomeCounts } from '../../../core/index.ts';
import { clip, coverageOf, tokenOf } from '../../../core/index.ts';
import type { Verification, VerificationSummary } from '../../../core/model/verification.ts';
import { type Retry, retriesOf } from '../../../remediation/retries.ts';
import { campaignState } from '../../../remediation/state.ts';
import type { Project } from '../project.ts';
import { type ReviewSummary, reviewsOf } from './reviews.ts';

export interface CampaignSummary {
  campaign: string;
  root: string;
  startedAt: string;
  state: CampaignState;
  /** The tokens now awaiting a decision. */
  plans: string[];
  outcomes: OutcomeCounts;
  /** Why the campaign halted, or why its last approval did not land whole. */
  problems: string[];
  /** The steps that have met a passing fault, and are being tried again. They are also among the problems. */
  retrying: Retry[];
  /** The names of the plans that wait for `wait` to resume them. */
  parked: string[];
  notes: string[];
  /** Set while a failing gate's culprits are being sought. */
  search?: { plan: string; runs: number };
  reviews: ReviewSummary[];
  /** How many fixes wait for their share to be opened. */
  queued: number;
  paused: boolean;
  /** The schedule or list of repositories that started it. */
  series?: string;
  /** The old findings that the checks saw stay, and those that the fixes resolve. */
  checks: CheckSummary[];
  /** True from the campaign's end until `verification` is set. `approve` does not wait for that, and `wait` does. */
  verifying: boolean;
  verification?: VerificationSummary;
  /** What was not analysed. */
  coverage: Coverage[];
  /** Set while files of the checkout may hold bytes that have not passed the gates. */
  openJournal?: { campaign: string; plan: string; step: string };
}

/**
 * The steps that are being retried and hold a campaign up: its own, and that of a landing which holds its checkout.
 * @param plan leaves out the campaign's other plans
 */
export function retriesAffecting({ ledger, home }: Project, campaign: string, plan?: string): Retry[] {
  const { root, end } = ledger.campaigns.get(campaign);
  if (end) return [];
  const holder = ledger.landings.leaseOn(root);
  const isHolders = (retry: Retry): boolean => !!holder && retry.plan === holder.plan;
  const own = retriesOf(home, campaign).filter((each) => !plan || !each.plan || each.plan === plan || isHolders(each));
  return holder && holder.campaign !== campaign ? [...own, ...retriesOf(home, holder.campaign).filter(isHolders)] : own;
}

const parked = (name: string, cause: string): string => `${name} is parked, and \`remedy wait\` resumes it: ${cause}`;

export function openJournalOf({ ledger }: Project, root: string): CampaignSummary['openJournal'] {
  const holder = ledger.landings.leaseOn(root);
  return holder?.journal && { campaign: holder.campaign, plan: holder.plan, step: holder.journal.step };
}

/** Where a campaign stands. It reads the ledger and starts nothing. */
export function status(project: Project, id?: string): CampaignSummary {
  const { ledger } = project;
  return ledger.snapshot(() => {
    const campaign = project.campaign(id);
    const lastLandings = new Map(ledger.landings.ofCampaign(campaign.id).map((landing) => [landing.plan, landing]));
    const searching = [...lastLandings.values()].find(({ state, trials }) => state === 'leased' && trials.length > 1);
    const reviews = ledger.reviews.ofCampaign(campaign.id);
    // A fix that was vetoed while its branch was built had no approval, so that is no failed approval.
    for (const { plan } of reviews) {
      const { planDigest = '', id: landing = '' } = lastLandings.get(plan) ?? {};
      if (!ledger.decisions.approvals(planDigest, landing).length) lastLandings.delete(plan);
    }
    const failed = reviews.filter(({ problem, hasFailed }) => problem && hasFailed);
    const failures = failed.map(({ branch, problem }) => `${branch}: ${problem}`);
    const isTold = (problem: string): boolean => failures.some((failure) => failure.includes(problem));
    const heads = ledger.plans.heads(campaign.id);
    const retrying = retriesAffecting(project, campaign.id);
    const { problem, end } = campaign;
    return {
      campaign: campaign.id,
      root: campaign.root,
      startedAt: campaign.startedAt,
      state: campaignState(ledger, campaign),
      plans: heads.filter((head) => head.phase === 'waiting' && !head.problem).map(tokenOf),
      outcomes: ledger.events.findingStates(campaign.id).counts(),
      problems: [
        ...(problem ? [end ? problem : parked(campaign.id, problem)] : []),
        ...heads.flatMap((head) => (head.problem ? parked(head.name, head.problem) : [])),
        ...retrying.map(({ plan, cause }) => `${plan ?? campaign.id} waits, and Remedy keeps trying: ${cause}`),
        ...[...lastLandings.values()].flatMap(({ problems }) => problems.filter((problem) => !isTold(problem))),
        ...failures,
      ],
      retrying,
      parked: heads.flatMap((head) => (head.problem ? head.name : [])),
      reviews: reviewsOf(ledger, campaign),
      queued: ledger.queues.get(campaign.id)?.waiting ?? 0,
      paused: campaign.isPaused,
      series: campaign.request.series,
      checks: heads.flatMap(({ name }) => ledger.checkSummaries.get(name) ?? []),
      search: searching && { plan: searching.plan, runs: searching.trials.length },
      notes: campaign.intake?.notes ?? [],
      verifying: campaign.isVerifying,
      verification: verificationSummary(project, campaign.id),
      coverage: campaign.intake?.coverage ?? [],
      openJournal: openJournalOf(project, campaign.root),
    };
  });
}

/** This repository's campaigns, the latest first. */
export const campaigns = (project: Project): CampaignSummary[] =>
  project.ledger.campaigns.ofCheckout(project.root).map(({ id }) => status(project, id));

/** The verification that a campaign ended with. It reads the ledger and starts nothing. */
export const verificationOf = (project: Project, campaign?: string): Verification | undefined =>
  project.ledger.verifications.get(project.campaign(campaign).id);

export function verificationSummary(project: Project, campaign: string): VerificationSummary | undefined {
  const verification = verificationOf(project, campaign);
  if (!verification) return undefined;
  const { claims, corrections, limits } = verification;
  return { claims: claims.map(({ statement }) => statement), corrections: corrections.length, limits };
}

/** What the latest verification that claimed anything could not establish, and what it found to be false. */
export function verificationLimits(project: Project): Coverage[] {
  for (const { id } of project.ledger.campaigns.ofCheckout(project.root)) {
    const { claims = [], limits = [] } = verificationOf(project, id) ?? {};
    if (!claims.length && !limits.length) continue;
    const refuted = claims.filter(({ standing }) => standing === 'refuted');
    const reasons = refuted.map(({ statement }) => clip(statement, 1024));
    return [...reasons.map((reason) => coverageOf('remedy verify', '.', reason, 'partial')), ...limits];
  }
  return [];
}
