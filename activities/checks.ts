import { checkApproved } from '../src/remediation/apply/checks.ts';
import { offerPlan } from '../src/remediation/validate/offer.ts';
import { landingStep, planStep } from './step.ts';

export const runBuiltInChecks = planStep((step, { plan }) => offerPlan(step, plan));
export const runCommandChecks = landingStep((step, { landing }) => checkApproved(step, landing));
