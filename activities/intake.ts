import { takeIn } from '../src/campaign/intake.js';
import { placed } from '../src/review/place.js';
import { checkOwners, establishIsolation, isQueued } from '../src/steering/opening.js';
import { campaignStep } from './step.js';

export const takeInFindings = campaignStep(async (step) => {
  const { ledger, home } = step;
  await establishIsolation(step);
  checkOwners(step);
  const plans = await takeIn({ ...step, campaign: placed(ledger, home, ledger.campaigns.get(step.campaign.id)) });
  return { plans, isQueued: isQueued(step) };
});
