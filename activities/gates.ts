import * as gates from '../src/landing/gates.ts';
import { landingStep, type TrialRef } from './step.ts';

export const runGates = landingStep((step, { landing, trial }: TrialRef) => gates.runGates(step, landing, trial));
