import { takeIn } from '../src/campaign/intake.js';
import { campaignStep } from './step.js';

export const takeInFindings = campaignStep((step) => takeIn(step));
