import * as gates from '../src/remediation/apply/gates.ts';
import { landingStep, type TrialRef } from './step.ts';

export const runGates = landingStep((step, { landing, trial }: TrialRef) => gates.runGates(step, landing, trial));
