import * as evidence from '../src/campaign/evidence.js';
import { planStep } from './step.js';

export const validateEvidence = planStep((step, { plan }) => evidence.validateEvidence(step, plan));
