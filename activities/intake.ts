import { takeIn } from '../src/campaigns/intake.ts';
import { checkOwners, establishIsolation, isQueued } from '../src/campaigns/open.ts';
import { placed } from '../src/remediation/review/place.ts';
import { campaignStep } from './step.ts';

export const takeInFindings = campaignStep(async (step) => {
  const { ledger, home } = step;
  await establishIsolation(step);
  checkOwners(step);
  const plans = await takeIn({ ...step, campaign: placed(ledger, home, ledger.campaigns.get(step.campaign.id)) });
  return { plans, isQueued: isQueued(step) };
});
