// The names that Remedy uses in Temporal. Workflow code imports this, so it imports nothing.

export const campaignWorkflowId = (campaign: string): string => `campaign/${campaign}`;
export const remediationWorkflowId = (plan: string): string => `remediation/${plan}`;
export const sweepWorkflowId = (series: string): string => `sweep/${series}`;
/** Polled by every worker that was given this series. */
export const sharedQueueOf = (series: string): string => `remedy-${series}`;

export const SIGNALS = { decision: 'decision', revalidate: 'revalidate', pause: 'pause', resume: 'resume' } as const;

/** Keyword search attributes. */
export const ATTRIBUTES = { campaign: 'RemedyCampaign', plan: 'RemedyPlan', phase: 'RemedyPhase' } as const;

/** Short, since a task that a killed worker held is retried only after this. */
export const WORKFLOW_TASK_TIMEOUT = '4 seconds';

export interface CampaignInput {
  campaign: string;
  /** Whether the namespace knows Remedy's search attributes. Using an unknown one would stall the workflow. */
  searchable: boolean;
  /** Set on a cycle of `sdd fix`. */
  specDriven?: true;
}

export interface SeriesInput extends Pick<CampaignInput, 'searchable'> {
  series: string;
  sharedQueue?: string;
}
