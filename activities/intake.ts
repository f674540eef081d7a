import { takeIn } from '../src/campaign/intake.js';
import { checkOwners, establishIsolation, isQueued } from '../src/review/opening.js';
import { placed } from '../src/review/place.js';
import { campaignStep } from './step.js';

export const takeInFindings = campaignStep(async (step) => {
  const { ledger, home } = step;
  await establishIsolation(step);
  checkOwners(step);
  const plans = await takeIn({ ...step, campaign: placed(ledger, home, ledger.campaigns.get(step.campaign.id)) });
  return { plans, isQueued: isQueued(step) };
});
