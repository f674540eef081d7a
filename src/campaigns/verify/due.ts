import { messageOf } from '../../core/errors.ts';
import type { Verification } from '../../core/model/verification.ts';
import { clip, counted } from '../../core/words.ts';
import { configurationOf, readAtRest, record, type Step } from '../../remediation/step.ts';
import { verifyClaims } from './verify.ts';

/** What goes wrong here is a limit of the verification, and no failure of the campaign. */
async function verificationOf(step: Step): Promise<Verification> {
  const { id: campaign, root } = step.campaign;
  try {
    const { absent = [], paths } = configurationOf(step).options;
    return await verifyClaims({
      ...step,
      detectors: step.plugin.detectors,
      root,
      absent,
      paths,
      isFresh: true,
      atRest: (read) => readAtRest(step, read),
    });
  } catch (error) {
    step.signal.throwIfAborted();
    const stopped = `The claims were not verified: ${messageOf(error)}`;
    const limit = {
      analyzer: 'remedy verify',
      scope: '.',
      status: 'not-analyzed',
      reason: clip(stopped, 1024),
    } as const;
    return { campaign, claims: [], questions: [], corrections: [], limits: [limit], stopped };
  }
}

/** Verifies what a campaign that has ended claims, once, and keeps the account. */
export async function verifyCampaign(step: Step): Promise<void> {
  const { ledger, campaign } = step;
  if (!campaign.isVerifying) return;
  const started = performance.now();
  const verification = await verificationOf(step);
  const { claims, corrections, limits, stopped } = verification;
  const result = `${counted(corrections.length, 'correction request')}, ${counted(limits.length, 'limit')}`;
  ledger.transaction(() => {
    ledger.verifications.set(campaign.id, verification);
    ledger.campaigns.update(campaign.id, { isVerifying: false });
    const event = { key: `verified ${campaign.id}`, data: { milliseconds: Math.round(performance.now() - started) } };
    if (claims.length)
      record(step, { ...event, type: 'verified', summary: `Verified ${counted(claims.length, 'claim')}: ${result}` });
    else if (limits.length) record(step, { ...event, type: 'unverified', summary: stopped });
  });
}
