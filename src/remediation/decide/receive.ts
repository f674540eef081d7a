import { InputError } from '../../core/errors.ts';
import type { ApprovalV1, RejectionV1 } from '../../core/model/decision.ts';
import { refusalKey } from '../../core/model/ids.ts';
import { type Authenticated, authenticate } from '../../platform/identity/authenticate.ts';
import { configurationOf, record, type Step } from '../step.ts';
import { recordApproval } from './approval.ts';
import { recordRejection } from './rejection.ts';

export interface Receipt {
  /** How many of the signals were dealt with. The rest wait for the landing to end. */
  handled: number;
  /** The landing that an approval has started. */
  landing?: string;
  /** Whether a rejection may have changed the plan. */
  rejected: boolean;
  /** Set once an approval has sent the plan to a branch. */
  isReviewed?: boolean;
}

function accept(step: Step, name: string, signal: unknown): 'approval' | 'rejection' {
  const { allowedSigners } = configurationOf(step);
  const decision = authenticate(signal, allowedSigners);
  // The plan binds only this text's digest, and an audit record needs the text.
  step.ledger.blobs.put(Buffer.from(allowedSigners));
  const { content } = decision;
  if (content.repository !== step.campaign.repository) throw new InputError('it was signed for another repository');
  if (content.type === 'approval') recordApproval(step, name, decision as Authenticated<ApprovalV1>);
  else if (content.type === 'rejection') recordRejection(step, decision as Authenticated<RejectionV1>);
  else throw new InputError('a plan takes only approvals and rejections');
  return content.type;
}

/** Verifies and records signals in order, up to the first approval that can be acted on. */
export function receiveSignals(step: Step, name: string, signals: readonly unknown[]): Receipt {
  const receipt: Receipt = { handled: 0, rejected: false };
  for (;;) {
    // Asking the ledger makes a repeated attempt find the landing that its first attempt began.
    receipt.landing = step.ledger.landings.unfinished(step.campaign.id).find(({ plan }) => plan === name)?.id;
    if (step.ledger.reviews.find(name)) receipt.isReviewed = true;
    if (receipt.landing || receipt.handled === signals.length) return receipt;
    const signal = signals[receipt.handled++];
    try {
      if (accept(step, name, signal) === 'rejection') receipt.rejected = true;
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      record(step, {
        type: 'decision-refused',
        key: refusalKey(name, signal),
        summary: `A decision was refused: ${error.message}`,
      });
    }
  }
}
