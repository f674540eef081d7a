import * as opening from '../src/campaigns/open.ts';
import * as presentation from '../src/remediation/review/build.ts';
import * as verification from '../src/remediation/review/merge.ts';
import { publish } from '../src/remediation/review/publish.ts';
import { patiently, tend } from '../src/remediation/review/tending.ts';
import { type CampaignRef, campaignStep, type PlanRef, planStep } from './step.ts';

export const admitPlans = campaignStep((step, { paused }: CampaignRef & { paused?: boolean }) =>
  opening.admitPlans(step, paused === undefined ? undefined : !!paused),
);
export const inspectReview = planStep(
  (step, { plan, isAsked, hasFailed }: PlanRef & { isAsked: boolean; hasFailed: boolean }) =>
    tend(step, plan, { isAsked: !!isAsked, hasFailed: !!hasFailed }),
);
export const takeWorktree = planStep((step, { plan }) =>
  patiently(step, plan, () => presentation.takeWorktree(step, plan)),
);
export const beginPresentation = planStep((step, { plan }) =>
  patiently(step, plan, () => presentation.beginPresentation(step, plan)),
);
export const publishReview = planStep((step, { plan }) => patiently(step, plan, () => publish(step, plan)));
export const verifyMerge = planStep((step, { plan }) =>
  patiently(step, plan, () => verification.verifyMerge(step, plan)),
);
