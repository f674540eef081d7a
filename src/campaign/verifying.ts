import { messageOf } from '../contracts/errors.js';
import { VERIFICATIONS, type Verification } from '../contracts/verification.js';
import { clip, counted } from '../contracts/words.js';
import { verifyClaims } from '../verification/verify.js';
import { withScratch } from './scratch.js';
import { configurationOf, readAtRest, record, type Step } from './step.js';

/** Verifies what the campaign claims, and keeps the account. Nothing that goes wrong here keeps a campaign open. */
export async function verifyCampaign(step: Step): Promise<void> {
  const { ledger, campaign } = step;
  if (campaign.end || !campaign.intake) return;
  try {
    const { absent = [], paths } = configurationOf(step).options;
    const verification = await verifyClaims({
      ...{ ledger, root: campaign.root, campaign, absent, paths, isFresh: true },
      withScratch: (settings, use) => withScratch(step, settings, use),
      atRest: (read) => readAtRest(step, read),
    });
    const { claims, corrections, limits } = verification;
    const result = `${counted(corrections.length, 'correction request')}, ${counted(limits.length, 'limit')}`;
    ledger.transaction(() => {
      ledger.memos.set(VERIFICATIONS, campaign.id, verification);
      const summary = `Verified ${counted(claims.length, 'claim')}: ${result}`;
      if (claims.length) record(step, { type: 'verified', key: `verified ${campaign.id}`, summary });
    });
  } catch (error) {
    step.signal.throwIfAborted();
    const reason = `The claims were not verified: ${messageOf(error)}`;
    ledger.memos.set(VERIFICATIONS, campaign.id, failedVerification(campaign.id, reason));
    record(step, { type: 'unverified', summary: reason });
  }
}

function failedVerification(campaign: string, stopped: string): Verification {
  const limit = { analyzer: 'remedy verify', scope: '.', status: 'not-analyzed', reason: clip(stopped, 1024) } as const;
  return { campaign, claims: [], questions: [], corrections: [], limits: [limit], stopped };
}
