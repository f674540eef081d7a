import * as close from '../src/campaigns/close.ts';
import * as conclude from '../src/remediation/apply/conclude.ts';
import { type CampaignRef, campaignStep, type LandingRef, landingStep, planStep } from './step.ts';

export const resumePlan = planStep(({ ledger, campaign }, { plan }) => ({
  interrupted: ledger.landings.unfinished(campaign.id).find((landing) => landing.plan === plan)?.id,
  isReviewed: !!ledger.reviews.find(plan),
}));
export const concludeLanding = landingStep((step, { landing }) => conclude.concludeLanding(step, landing));
export const abandonLanding = landingStep((step, { landing, cancelled }: LandingRef & { cancelled: boolean }) =>
  conclude.abandonLanding(step, landing, cancelled),
);
export const closeCampaign = campaignStep((step, { end }: CampaignRef & { end: close.Ending }) =>
  close.closeCampaign(step, end),
);
