import { messageOf } from '../contracts/errors.js';
import { VERIFICATIONS, type Verification } from '../contracts/verification.js';
import { clip, counted } from '../contracts/words.js';
import { verifyClaims } from '../verification/verify.js';
import { configurationOf, readAtRest, record, type Step } from './step.js';

/** Verifies what the campaign claims, and keeps the account. Nothing that goes wrong here keeps a campaign open. */
export async function verifyCampaign(step: Step): Promise<void> {
  const { ledger, campaign } = step;
  if (campaign.end || !campaign.intake) return;
  const started = performance.now();
  try {
    const { absent = [], paths } = configurationOf(step).options;
    const verification = await verifyClaims({
      ...step,
      ...{ root: campaign.root, absent, paths, isFresh: true },
      atRest: (read) => readAtRest(step, read),
    });
    const { claims, corrections, limits } = verification;
    const result = `${counted(corrections.length, 'correction request')}, ${counted(limits.length, 'limit')}`;
    ledger.transaction(() => {
      ledger.memos.set(VERIFICATIONS, campaign.id, verification);
      const summary = `Verified ${counted(claims.length, 'claim')}: ${result}`;
      const data = { milliseconds: Math.round(performance.now() - started) };
      if (claims.length) record(step, { type: 'verified', key: `verified ${campaign.id}`, summary, data });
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
