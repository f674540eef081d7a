import * as execute from '../src/agents/spec-driven/cycle/execute.ts';
import * as finalCheck from '../src/agents/spec-driven/cycle/final-check.ts';
import * as offer from '../src/agents/spec-driven/cycle/offer.ts';
import { type CampaignRef, campaignStep } from './step.ts';

type TaskRef = CampaignRef & { task: string };

export const planDispatch = campaignStep((step) => execute.batchesToDispatch(step));
export const runExecutor = campaignStep((step, { task }: TaskRef) => execute.runExecutor(step, task));
export const offerWork = campaignStep((step, { task }: TaskRef) => offer.offerWork(step, task));
export const checkCycle = campaignStep((step) => finalCheck.checkCycle(step));
