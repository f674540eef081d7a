// The names that Remedy uses in Temporal. Workflow code imports this, so it imports nothing.

export const campaignWorkflowId = (campaign: string): string => `campaign/${campaign}`;
export const remediationWorkflowId = (plan: string): string => `remediation/${plan}`;

export const SIGNALS = { decision: 'decision', revalidate: 'revalidate', pause: 'pause', resume: 'resume' } as const;

/** Keyword search attributes. */
export const ATTRIBUTES = { campaign: 'RemedyCampaign', plan: 'RemedyPlan', phase: 'RemedyPhase' } as const;

/** Short, since a task that a killed worker held is retried only after this. */
export const WORKFLOW_TASK_TIMEOUT = '4 seconds';

export interface CampaignInput {
  campaign: string;
  /** Whether the namespace knows Remedy's search attributes. Using an unknown one would stall the workflow. */
  searchable: boolean;
}
