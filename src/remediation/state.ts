// Where a campaign stands, going by what the ledger has recorded of its plans.
import type { CampaignState } from '../core/index.ts';
import type { Campaign } from '../platform/ledger/campaigns.ts';
import type { Ledger } from '../platform/ledger/ledger.ts';

/** The names of the plans that need a workflow. A review may have a pull request to close after its plan has closed. */
export function unfinishedPlans(ledger: Ledger, campaign: string): string[] {
  const live = new Set(ledger.reviews.ofCampaign(campaign).flatMap(({ plan, end }) => (end ? [] : [plan])));
  const open = ledger.plans.heads(campaign).filter(({ name, phase }) => phase !== 'closed' || live.has(name));
  return open.map(({ name }) => name);
}

export const countFinished = (ledger: Ledger, campaign: string): number =>
  ledger.plans.heads(campaign).length - unfinishedPlans(ledger, campaign).length;

/** A campaign is busy while any plan is, and while none is open. */
export function campaignState(ledger: Ledger, { id, end, problem, stopping }: Campaign): CampaignState {
  if (end) return end;
  const states = new Set<string>(ledger.plans.heads(id).map((head) => (head.problem ? 'parked' : head.phase)));
  if (problem) return 'parked';
  if (states.has('landing')) return 'landing';
  const queue = ledger.queues.get(id);
  const isQueueDue = queue && queue.finished !== countFinished(ledger, id);
  const isReviewBusy = ledger.reviews.ofCampaign(id).some(({ busy }) => busy);
  if (stopping || states.has('planning') || isQueueDue || isReviewBusy) return 'planning';
  if (states.has('waiting')) return 'waiting';
  if (states.has('parked')) return 'parked';
  return queue?.waiting ? 'waiting' : 'planning';
}

export const isBusy = (state: CampaignState): boolean => state === 'planning' || state === 'landing';
