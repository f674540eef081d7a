import * as evidence from '../src/campaign/evidence.ts';
import { planStep } from './step.ts';

export const validateEvidence = planStep((step, { plan }) => evidence.validateEvidence(step, plan));
