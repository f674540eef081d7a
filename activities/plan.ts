// The activities that validate and offer a plan, and take decisions on it.
import type { DecisionQuestion, PlanRef } from '../src/core/index.ts';
import * as receive from '../src/remediation/decide/receive.ts';
import * as result from '../src/remediation/decide/result.ts';
import * as parking from '../src/remediation/parking.ts';
import * as evidence from '../src/remediation/validate/evidence.ts';
import { offerPlan } from '../src/remediation/validate/offer.ts';
import * as regions from '../src/remediation/validate/regions.ts';
import { planStep } from './context.ts';

const needsNoCheckout = true;

export const resumePlan = planStep((step, { plan }) => parking.resumePlan(step, plan), { needsNoCheckout });
export const parkPlan = planStep((step, { plan }) => parking.parkPlan(step, plan), { needsNoCheckout });

export const validateEvidence = planStep((step, { plan }) => evidence.validateEvidence(step, plan));
export const checkRegions = planStep((step, { plan }) => regions.checkRegions(step, plan));
export const runBuiltInChecks = planStep((step, { plan }) => offerPlan(step, plan));

export const recordDecisions = planStep((step, { plan, signals }: PlanRef & { signals: unknown[] }) =>
  receive.recordDecisions(step, plan, signals),
);
export const decisionResult = planStep(
  (step, { plan, question }: PlanRef & { question: DecisionQuestion }) => result.decisionResult(step, plan, question),
  { needsNoCheckout },
);
