import { type CampaignState, stateOfPlans } from '../core/model/lifecycle.ts';
import type { Queue } from '../core/model/review.ts';
import { DUE_VERIFICATIONS } from '../core/model/verification.ts';
import type { Campaign } from '../platform/ledger/campaigns.ts';
import type { Ledger } from '../platform/ledger/ledger.ts';

/** The names of the plans that need a workflow. A review may have a pull request to close after its plan has. */
export function unfinishedPlans(ledger: Ledger, campaign: string): string[] {
  const live = new Set(ledger.reviews.ofCampaign(campaign).flatMap(({ plan, end }) => (end ? [] : [plan])));
  return ledger.plans
    .heads(campaign)
    .flatMap(({ name, phase }) => (phase !== 'closed' || live.has(name) ? [name] : []));
}

export const countFinished = (ledger: Ledger, campaign: string): number =>
  ledger.plans.heads(campaign).length - unfinishedPlans(ledger, campaign).length;

export const isPaused = (ledger: Ledger, campaign: Campaign): boolean =>
  ledger.memos.get<boolean>('paused', campaign.id) ?? false;

export const isVerifying = (ledger: Ledger, campaign: string): boolean =>
  ledger.memos.get(DUE_VERIFICATIONS, campaign) !== undefined;

export function campaignState(ledger: Ledger, { id, end }: Campaign): CampaignState {
  if (end) return end;
  const phases = ledger.plans.heads(id).map(({ phase }) => phase);
  const queue = ledger.memos.get<Queue>('queue', id);
  if (queue?.waiting) phases.push('waiting');
  const isQueueDue = queue && queue.finished !== countFinished(ledger, id);
  if (isQueueDue || ledger.reviews.ofCampaign(id).some(({ busy }) => busy)) phases.push('planning');
  return stateOfPlans(phases);
}
