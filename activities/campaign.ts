// The activities of the `campaign` and `webhook` workflows.
import * as execute from '../src/agents/spec-driven/cycle/execute.ts';
import * as finalCheck from '../src/agents/spec-driven/cycle/final-check.ts';
import * as work from '../src/agents/spec-driven/cycle/offer.ts';
import * as close from '../src/campaigns/close.ts';
import * as intake from '../src/campaigns/intake.ts';
import * as open from '../src/campaigns/open.ts';
import * as verification from '../src/campaigns/verify/verify.ts';
import { type CampaignRef, webhookWorkflowId } from '../src/core/index.ts';
import * as parking from '../src/remediation/parking.ts';
import * as webhook from '../src/remediation/webhook.ts';
import { campaignStep } from './context.ts';

type TaskRef = CampaignRef & { task: string };
const needsNoCheckout = true;

export const takeInFindings = campaignStep(async (step) => {
  parking.resumeCampaign(step);
  await intake.takeInFindings(step);
  return { hasTasks: !!step.plugin.hasTasks && !step.campaign.end, stopping: step.campaign.stopping };
});
export const openPlans = campaignStep((step, { paused }: CampaignRef & { paused?: boolean }) =>
  open.openPlans(step, paused === undefined ? undefined : !!paused),
);
export const parkCampaign = campaignStep(parking.parkCampaign, { needsNoCheckout });
export const resumeCampaign = campaignStep(parking.resumeCampaign, { needsNoCheckout });
export const stopCampaign = campaignStep(
  (step, { isCancelled }: CampaignRef & { isCancelled: boolean }) => close.stopCampaign(step, isCancelled),
  { needsNoCheckout },
);
export const closeCampaign = campaignStep(
  async (step) => {
    await close.closeCampaign(step);
    return step.ledger.campaigns.get(step.campaign.id).end ?? undefined;
  },
  { needsNoCheckout },
);
export const verifyCampaign = campaignStep(async (step) => {
  await verification.verifyCampaign(step);
  return { hasNotices: webhook.hasNotices(step) };
});
export const postNotices = campaignStep(webhook.postNotices, { needsNoCheckout, owner: webhookWorkflowId });

export const planDispatch = campaignStep(execute.batchesToDispatch);
export const runExecutor = campaignStep((step, { task }: TaskRef) => execute.runExecutor(step, task));
export const offerWork = campaignStep((step, { task }: TaskRef) => work.offerWork(step, task));
export const checkCycle = campaignStep(finalCheck.checkCycle);
