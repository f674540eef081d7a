import * as execute from '../src/sdd/cycle/execute.js';
import * as finalCheck from '../src/sdd/cycle/final-check.js';
import * as offer from '../src/sdd/cycle/offer.js';
import { type CampaignRef, campaignStep } from './step.js';

type TaskRef = CampaignRef & { task: string };

export const planDispatch = campaignStep((step) => execute.batchesToDispatch(step));
export const runExecutor = campaignStep((step, { task }: TaskRef) => execute.runExecutor(step, task));
export const offerWork = campaignStep((step, { task }: TaskRef) => offer.offerWork(step, task));
export const checkCycle = campaignStep((step) => finalCheck.checkCycle(step));
