import { waitOnLease } from '../src/campaign/step.ts';
import * as rollback from '../src/landing/rollback.ts';
import { commitTrial, stageTrial } from '../src/landing/writes.ts';
import { type LandingRef, landingStep, type TrialRef } from './step.ts';

export const claimCheckout = landingStep((step, { landing }) =>
  waitOnLease(step, () => !step.ledger.landings.tryLease(landing)),
);
export const stageFiles = landingStep((step, { landing, trial }: TrialRef) => stageTrial(step, landing, trial));
export const commitFiles = landingStep((step, { landing, trial }: TrialRef) => commitTrial(step, landing, trial));
export const rollBack = landingStep((step, { landing, trial }: Partial<TrialRef> & LandingRef) =>
  rollback.rollBack(step, landing, trial),
);
