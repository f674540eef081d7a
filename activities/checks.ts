import { offerPlan } from '../src/campaign/offer.ts';
import { checkApproved } from '../src/landing/checks.ts';
import { landingStep, planStep } from './step.ts';

export const runBuiltInChecks = planStep((step, { plan }) => offerPlan(step, plan));
export const runCommandChecks = landingStep((step, { landing }) => checkApproved(step, landing));
