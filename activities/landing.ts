// The activities that act on one approval: checks, the write, the gates and the compensating rollback.
import type { Abandonment, LandingRef } from '../src/core/index.ts';
import { checkApproved } from '../src/remediation/apply/checks.ts';
import * as conclude from '../src/remediation/apply/conclude.ts';
import * as gates from '../src/remediation/apply/gates.ts';
import * as rollback from '../src/remediation/apply/rollback.ts';
import * as writes from '../src/remediation/apply/writes.ts';
import { landingStep } from './context.ts';

type TrialRef = LandingRef & { trial: number };
const needsNoCheckout = true;

export const takeLease = landingStep((step, { landing }) => writes.takeLease(step, landing));
export const runCommandChecks = landingStep((step, { landing }) => checkApproved(step, landing));
export const stageFiles = landingStep((step, { landing, trial }: TrialRef) => writes.stageTrial(step, landing, trial));
export const swapFiles = landingStep((step, { landing, trial }: TrialRef) => writes.swapTrial(step, landing, trial));
export const runGates = landingStep((step, { landing, trial }: TrialRef) => gates.runGates(step, landing, trial));
export const concludeLanding = landingStep((step, { landing, plan }) => {
  conclude.concludeLanding(step, landing);
  return step.ledger.plans.head(plan).phase !== 'closed';
});
export const rollBack = landingStep(
  (step, { landing, trial }: LandingRef & { trial?: number }) => rollback.rollBack(step, landing, trial),
  { needsNoCheckout },
);
export const abandonLanding = landingStep(
  (step, { landing, why }: LandingRef & { why: Abandonment }) => conclude.abandonLanding(step, landing, why),
  { needsNoCheckout },
);
