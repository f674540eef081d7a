// The states that a finding, a remediation, a plan and a campaign go through.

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

export const canMove = (from: RemediationStatus, to: RemediationStatus): boolean => NEXT[from].includes(to);

export type PlanPhase = 'planning' | 'waiting' | 'landing' | 'closed';
export type LandingResult = 'landed' | 'incomplete' | 'outdated' | 'cancelled';
export type CampaignEnd = 'done' | 'halted' | 'cancelled' | 'invalid';
/** A campaign is `parked` when nothing of it can go on until `remedy wait` resumes it. */
export type CampaignState = Exclude<PlanPhase, 'closed'> | 'parked' | CampaignEnd;
