// Tells the review page how far each plan and each landing has come.
import type { LandingResult, LedgerEvent, PlanPhase, Verification } from '../../../core/index.ts';
import { InputError, sha256, tokenOf } from '../../../core/index.ts';
import { unpackNumbers } from '../../../plans/selection.ts';
import { consequenceOf } from '../../../plans/skipped.ts';
import type { Landing } from '../../../platform/ledger/landings.ts';
import { retriesOf } from '../../../remediation/retries.ts';
import { configurationOf } from '../../../remediation/step.ts';
import type { Project } from '../project.ts';
import { search } from './findings.ts';
import { type CampaignSummary, status, verificationOf } from './status.ts';

// Of each trial's output, the end. A search may run dozens.
const OUTPUT_LENGTH = 8000;

export type LandingStage = 'queued' | 'checking' | 'applying' | 'gating' | 'restoring' | 'isolating';

export interface PlanProgress {
  name: string;
  token: string;
  phase: PlanPhase;
  /** Of the current version, once it has been offered. */
  ready?: number;
  /** Who has approved the current version, and how many must. */
  approvedBy: string[];
  quorum: number;
  /** While it is landing. */
  stage?: LandingStage;
}

export interface LandingReport {
  id: string;
  plan: string;
  /** Whether it wrote to a review's branch, and not to the checkout. */
  isOnBranch: boolean;
  stage?: LandingStage;
  result?: LandingResult;
  problems: string[];
  /** Each write of some approved fixes. `failure` is null when the gates passed, and absent until they have run. */
  trials: { fixes: number; failure?: { what: string; output: string } | null; milliseconds?: number }[];
}

export interface Progress {
  landings: LandingReport[];
  /** The numbers of the findings whose fixes a check or a gate vetoed. */
  culprits: number[];
  /** How many more are vetoed only because they need one of those. */
  dependants: number;
  verification?: Verification;
  events: LedgerEvent[];
}

export interface CampaignDetail extends CampaignSummary {
  heads: PlanProgress[];
  /** Who may approve, where a file lists them. */
  approvers: string[];
}

function stageOf({ state, vetoes, trials, journal }: Landing): LandingStage | undefined {
  if (state !== 'leased') return state === 'approved' ? 'queued' : undefined;
  if (trials.length > 1) return 'isolating';
  if (trials[0]?.failure || journal?.step === 'restoring') return 'restoring';
  if (journal?.step === 'written') return 'gating';
  return vetoes ? 'applying' : 'checking';
}

function approversOf(project: Project, id: string): string[] {
  try {
    const { allowedSigners } = configurationOf({ home: project.home, campaign: project.campaign(id) });
    const names = allowedSigners.split('\n').flatMap((line) => /^\s*"?([^#\s"]+)/.exec(line)?.[1]?.split(',') ?? []);
    return [...new Set(names)].filter((name) => name !== '*');
  } catch (error) {
    // The plan's own events say that its settings cannot be read.
    if (error instanceof InputError) return [];
    throw error;
  }
}

/** A campaign's status with each of its plans. */
export function standing(project: Project, id?: string): CampaignDetail {
  const { ledger } = project;
  return ledger.snapshot(() => {
    const summary = status(project, id);
    const stages = new Map(ledger.landings.unfinished(summary.campaign).map((each) => [each.plan, stageOf(each)]));
    const heads = ledger.plans.heads(summary.campaign).map((head) => ({
      name: head.name,
      token: tokenOf(head),
      phase: head.phase,
      ready: ledger.plans.readyCount(head.digest),
      approvedBy: [...new Set(ledger.decisions.approvals(head.digest, null).map(({ by }) => by))],
      quorum: head.phase === 'waiting' ? ledger.plans.header(head.digest).settings.quorum : 1,
      stage: stages.get(head.name),
    }));
    return { ...summary, heads, approvers: summary.plans.length ? approversOf(project, summary.campaign) : [] };
  });
}

/** Each landing of a campaign with its trials, and the ledger's events. It starts nothing. */
export function progress(project: Project, id?: string): Progress {
  const { ledger } = project;
  return ledger.snapshot(() => {
    const { id: campaign, root: checkout } = project.campaign(id);
    const landings = ledger.landings.ofCampaign(campaign).map((landing): LandingReport => {
      const { id: landingId, plan, root, result, problems } = landing;
      const trials = landing.trials.map(({ selection, failure, milliseconds }) => ({
        fixes: unpackNumbers(selection).size,
        failure: failure && {
          what: failure.what,
          output: ledger.blobs.get(failure.outputDigest).toString().slice(-OUTPUT_LENGTH),
        },
        milliseconds,
      }));
      return { id: landingId, plan, isOnBranch: root !== checkout, stage: stageOf(landing), result, problems, trials };
    });
    const states = ledger.events.findingStates(campaign);
    const vetoed = search(project, { campaign, outcome: 'vetoed' });
    const culprits = vetoed.filter((n) => states.of(n).reason !== consequenceOf('vetoed'));
    const dependants = vetoed.length - culprits.length;
    const verification = verificationOf(project, campaign);
    return { landings, culprits, dependants, verification, events: ledger.events.after(campaign) };
  });
}

/** A cheap value that differs whenever this repository's campaigns have moved on. */
export function pulse({ ledger, root, home }: Project): string {
  return ledger.snapshot(() => {
    const open = ledger.campaigns.unfinished().filter((campaign) => campaign.root === root);
    const states = open.map(({ id }) => [
      id,
      ledger.plans.heads(id).map(({ phase }) => phase),
      ledger.reviews.ofCampaign(id).map(({ busy, problem }) => [busy, problem]),
      ledger.queues.get(id),
      retriesOf(home, id).map(({ cause }) => cause),
      ledger.landings.unfinished(id).map((landing) => [stageOf(landing), landing.trials.length]),
    ]);
    return sha256(JSON.stringify([ledger.events.lastId(), states]));
  });
}
