// The activities of a plan that is reviewed on a branch.
import type { PlanRef } from '../src/core/index.ts';
import * as actions from '../src/remediation/review/actions.ts';
import * as build from '../src/remediation/review/build.ts';
import * as inspect from '../src/remediation/review/inspect.ts';
import * as merge from '../src/remediation/review/merge.ts';
import { publish } from '../src/remediation/review/publish.ts';
import { planStep } from './context.ts';

export const inspectReview = planStep((step, { plan, isAsked }: PlanRef & { isAsked: boolean }) =>
  inspect.inspectReview(step, plan, !!isAsked),
);
export const takeWorktree = planStep((step, { plan }) => build.takeWorktree(step, plan));
export const beginBuild = planStep((step, { plan }) => build.beginBuild(step, plan));
export const publishReview = planStep((step, { plan }) => publish(step, plan));
export const verifyMerge = planStep((step, { plan }) => merge.verifyMerge(step, plan));

export const markWaiting = planStep((step, { plan }) => actions.markWaiting(step, plan));
export const remindReviewers = planStep((step, { plan, number }: PlanRef & { number: number }) =>
  actions.remindReviewers(step, plan, Number(number)),
);
export const reportFailedBuild = planStep((step, { plan }) => actions.reportFailedBuild(step, plan));
export const reportUnacceptedMerge = planStep((step, { plan }) => actions.reportUnacceptedMerge(step, plan));
export const reportForeignCommit = planStep((step, { plan, head }: PlanRef & { head: string }) =>
  actions.reportForeignCommit(step, plan, head),
);

export const expireReview = planStep((step, { plan }) => actions.expireReview(step, plan));
export const withdrawReview = planStep((step, { plan }) => actions.withdrawReview(step, plan));
export const recordClosed = planStep((step, { plan }) => actions.recordClosed(step, plan));
export const leaveToAuthors = planStep((step, { plan }) => actions.leaveToAuthors(step, plan));
export const leaveToNextRun = planStep((step, { plan }) => actions.leaveToNextRun(step, plan));
