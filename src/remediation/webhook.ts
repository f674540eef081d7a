// Posts a campaign's notices to the user's webhook.
import { PassingFault } from '../core/index.ts';
import { checkoutOf } from './review/place.ts';
import { optionsOf, type Step } from './step.ts';

const TIMEOUT_MS = 10_000;

const webhookOf = (step: Step): string | undefined => step.env.REMEDY_WEBHOOK_URL || optionsOf(step).webhook;

/** Chat services read `text`, and obey what it has between angle brackets. */
const asText = (summary: string): string =>
  summary.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');

export const hasNotices = (step: Step): boolean =>
  step.ledger.events.undeliveredNotices(step.campaign.id).length > 0 && !!webhookOf(step);

/** Posts them in order. One whose answer was lost is posted again, so a receiver may see an id twice. */
export async function postNotices(step: Step): Promise<void> {
  const { ledger, campaign } = step;
  const webhook = webhookOf(step);
  if (!webhook) return;
  for (const { id, at, type, summary, data, plan } of ledger.events.undeliveredNotices(campaign.id)) {
    // Later lines are a command's output.
    const text = asText(summary.split('\n', 1).join());
    const url = data && 'url' in data ? data.url : undefined;
    const notice = { id: `${campaign.id}-${id}`, at, type, text, url, plan, campaign: campaign.id };
    const response = await fetch(webhook, {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify({ ...notice, repository: checkoutOf(campaign) }),
      signal: AbortSignal.timeout(TIMEOUT_MS),
    }).catch(() => undefined);
    await response?.body?.cancel();
    // The URL is a secret, so the cause does not name it.
    if (!response?.ok)
      throw new PassingFault(`The webhook ${response ? `answered ${response.status}` : 'could not be reached'}`);
    ledger.events.markDelivered(id);
  }
}
