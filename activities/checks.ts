import { offerPlan } from '../src/campaign/offer.js';
import { checkApproved } from '../src/landing/checks.js';
import { landingStep, planStep } from './step.js';

export const runBuiltInChecks = planStep((step, { plan }) => offerPlan(step, plan));
export const runCommandChecks = landingStep((step, { landing }) => checkApproved(step, landing));
