import * as regions from '../src/campaign/regions.js';
import { planStep } from './step.js';

export const checkRegions = planStep((step, { plan }) => regions.checkRegions(step, plan));
