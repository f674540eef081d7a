import * as regions from '../src/remediation/validate/regions.ts';
import { planStep } from './step.ts';

export const checkRegions = planStep((step, { plan }) => regions.checkRegions(step, plan));
