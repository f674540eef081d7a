import { InputError } from '../core/errors.ts';
import { checkoutOf } from '../remediation/review/place.ts';
import { configurationOf, record, type Step } from '../remediation/step.ts';

const TIMEOUT_MS = 10_000;
const NOTICED = /^(review-|done$|halted$|cancelled$)/;

function webhookOf(step: Step): string | undefined {
  try {
    return step.env.REMEDY_WEBHOOK_URL || configurationOf(step).options.webhook;
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

/** Chat services read `text`, and obey what it has between angle brackets. */
const asText = (summary: string): string =>
  summary.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');

/**
 * Posts what has happened to a plan, or with none to the campaign, since the last notice that was taken.
 * One that fails is sent again at the next step, so a receiver may see an id twice.
 */
export async function deliverNotices(step: Step): Promise<void> {
  const { ledger, campaign, plan } = step;
  const webhook = webhookOf(step);
  if (!webhook) return;
  const subject = plan ? `plan ${plan}` : `campaign ${campaign.id}`;
  const events = ledger.events.after(campaign.id, ledger.memos.get<number>('noticed', subject));
  for (const { id, at, type, summary, data } of events.filter(
    (event) => event.plan === plan && NOTICED.test(event.type),
  )) {
    // Later lines are a command's output.
    const text = asText(summary.split('\n', 1).join());
    const notice = { id: `${campaign.id}-${id}`, at, type, text, url: data?.url, plan, campaign: campaign.id };
    const response = await fetch(webhook, {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify({ ...notice, repository: checkoutOf(campaign) }),
      signal: AbortSignal.timeout(TIMEOUT_MS),
    }).catch(() => undefined);
    await response?.body?.cancel();
    if (!response?.ok) {
      // The URL is a secret, so the cause does not name it.
      const cause = response ? `answered ${response.status}` : 'could not be reached';
      return record(step, { type: 'notice-failed', key: `notice ${id}`, summary: `The webhook ${cause}` });
    }
    ledger.memos.set('noticed', subject, id);
  }
}
