import * as gates from '../src/landing/gates.js';
import { landingStep, type TrialRef } from './step.js';

export const runGates = landingStep((step, { landing, trial }: TrialRef) => gates.runGates(step, landing, trial));
