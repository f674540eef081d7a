import * as evidence from '../src/remediation/validate/evidence.ts';
import { planStep } from './step.ts';

export const validateEvidence = planStep((step, { plan }) => evidence.validateEvidence(step, plan));
