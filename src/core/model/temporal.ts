// The names that Remedy uses in Temporal, and what its workflows are started with.
import type { LandingResult } from './lifecycle.ts';

export const campaignWorkflowId = (campaign: string): string => `campaign/${campaign}`;
export const remediationWorkflowId = (plan: string): string => `remediation/${plan}`;
export const webhookWorkflowId = (campaign: string): string => `webhook/${campaign}`;
export const repositoryWorkflowId = (campaign: string): string => `repository/${campaign}`;
export const sweepWorkflowId = (series: string): string => `sweep/${series}`;
/** Every worker that was given this series polls this task queue. */
export const sharedQueueOf = (series: string): string => `remedy-${series}`;

export const SIGNALS = { decision: 'decision', revalidate: 'revalidate', pause: 'pause', resume: 'resume' } as const;
export const UPDATES = { decisionResult: 'decisionResult', revalidate: 'revalidate' } as const;

/** Keyword search attributes. */
export const ATTRIBUTES = { campaign: 'RemedyCampaign', plan: 'RemedyPlan', phase: 'RemedyPhase' } as const;

/** Every workflow is started with these options. */
export const START_OPTIONS = {
  // The timeout is short, since a task that a killed worker held is retried only after it.
  workflowTaskTimeout: '4 seconds',
  // An engine does not replay the runs of another version. It starts them again from the ledger.
  memo: { remedyWorkflows: 2 },
} as const;

export type CampaignRef = { campaign: string };

export interface PlanRef extends CampaignRef {
  plan: string;
}

export interface LandingRef extends PlanRef {
  landing: string;
}

export interface CampaignInput extends CampaignRef {
  /** Whether the namespace knows Remedy's search attributes. Using an unknown one would stall the workflow. */
  searchable: boolean;
  /** Set while a `repository` workflow may be waiting to hear that the campaign has come to rest. */
  isWatched?: boolean;
  /** What the previous run hands over: the plans that have a workflow, and a pause or resume that is not yet recorded. */
  running?: string[];
  paused?: boolean;
}

export interface RemediationInput extends PlanRef, Pick<CampaignInput, 'searchable' | 'isWatched'> {
  /** What the previous run hands over: the signals that it has not dealt with, and what its review has done. */
  inbox?: unknown[];
  lastBuild?: { key: string; at: number };
  reminders?: number;
}

export interface SeriesInput extends Pick<CampaignInput, 'searchable'> {
  series: string;
  sharedQueue?: string;
}

/** Asks what became of an approval: of this version of the plan, and recorded or refused under these names. */
export type DecisionQuestion = { digest: string; id: string; refusal: string };

/**
 * What became of an approval. `counted` means that more approvers are needed, and `presented` that the fixes are on
 * their branch. `unknown` means that it never arrived.
 */
export interface DecisionResult {
  result: LandingResult | 'counted' | 'presented' | 'refused' | 'parked' | 'unknown';
  /** Why it was refused or is out of date. It names no file and no command, since it enters Temporal's history. */
  cause?: string;
  /** The plan's token now, while any of it waits. */
  token?: string;
}

/** What came of recording some signals. */
export interface Receipt {
  /** How many of the signals were dealt with. The rest wait for the landing to end. */
  handled: number;
  /** The landing that an approval has begun. */
  landing?: string;
  /** Whether a rejection may have changed the plan. */
  hasRejection: boolean;
  /** Whether the plan is on a branch, where an approval may have sent it. */
  isOnBranch: boolean;
}

/** Why a landing was cut short. `interrupted` means that its workflow was terminated or lost. */
export type Abandonment = 'cancelled' | 'failed' | 'interrupted';

// Anyone who reaches the server can send any amount of signals, but a payload must stay well under Temporal's 2 MB.
const BATCH_CHARACTERS = 500_000;
const BATCH_SIGNALS = 100;

/** A signal's statement and signature, or a short text in place of anything else. */
export function envelopeOf(signal: unknown): unknown {
  const { statement, signature } = Object(signal) as Record<string, unknown>;
  const envelope = { statement, signature };
  const isText = typeof statement === 'string' && typeof signature === 'string';
  return isText && JSON.stringify(envelope).length <= BATCH_CHARACTERS ? envelope : 'not a decision';
}

/** The oldest messages that fit in one payload. */
export function firstBatch(messages: readonly unknown[]): unknown[] {
  let characters = 0;
  return messages.slice(0, BATCH_SIGNALS).filter((message) => {
    characters += JSON.stringify(message).length;
    return characters <= BATCH_CHARACTERS;
  });
}
