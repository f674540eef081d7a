export const OUTCOMES = [
  'ready',
  'applied',
  'no-fix',
  'unsafe',
  'deferred',
  'vetoed',
  'stale',
  'rejected',
  'excluded',
  'refused',
  'undone',
] as const;

/** Why a finding stands where it does. */
export type Outcome = (typeof OUTCOMES)[number];
export type OutcomeCounts = Partial<Record<Outcome, number>>;

export const REMEDIATION_STATUSES = ['proposed', 'in-review', 'merged', 'rejected', 'stale', 'superseded'] as const;
export type RemediationStatus = (typeof REMEDIATION_STATUSES)[number];

const NEXT: Record<RemediationStatus, readonly RemediationStatus[]> = {
  proposed: ['in-review', 'rejected', 'stale', 'superseded'],
  // A write that was rolled back needs a new review.
  'in-review': ['proposed', 'merged', 'rejected', 'stale', 'superseded'],
  stale: ['superseded'],
  merged: [],
  rejected: [],
  superseded: [],
};

export function canMove(from: RemediationStatus, to: RemediationStatus): boolean {
  return NEXT[from].includes(to);
}

export type PlanPhase = 'planning' | 'waiting' | 'landing' | 'closed';
export type CampaignEnd = 'done' | 'halted' | 'cancelled' | 'invalid';
export type CampaignState = Exclude<PlanPhase, 'closed'> | CampaignEnd;

/** The state of a campaign that has not ended: busy while any plan is, or while none is open. */
export function stateOfPlans(phases: readonly PlanPhase[]): CampaignState {
  if (phases.includes('landing')) return 'landing';
  return phases.includes('waiting') && !phases.includes('planning') ? 'waiting' : 'planning';
}
