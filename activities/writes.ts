import * as rollback from '../src/remediation/apply/rollback.ts';
import { commitTrial, stageTrial } from '../src/remediation/apply/writes.ts';
import { waitOnLease } from '../src/remediation/step.ts';
import { type LandingRef, landingStep, type TrialRef } from './step.ts';

export const claimCheckout = landingStep((step, { landing }) =>
  waitOnLease(step, () => !step.ledger.landings.tryLease(landing)),
);
export const stageFiles = landingStep((step, { landing, trial }: TrialRef) => stageTrial(step, landing, trial));
export const commitFiles = landingStep((step, { landing, trial }: TrialRef) => commitTrial(step, landing, trial));
export const rollBack = landingStep((step, { landing, trial }: Partial<TrialRef> & LandingRef) =>
  rollback.rollBack(step, landing, trial),
);
