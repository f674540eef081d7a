// Verifies the decisions that were signalled to a plan, and records each as accepted or refused.
import { type ApprovalV1, InputError, type Receipt, type RejectionV1, refusalKey } from '../../core/index.ts';
import { type Authenticated, authenticate } from '../../platform/identity/authenticate.ts';
import { configurationOf, record, type Step } from '../step.ts';
import { recordApproval } from './approval.ts';
import { recordRejection } from './rejection.ts';

const UNREADABLE = "the repository's settings cannot be read";

class UnreadableSettings extends InputError {}

function allowedSignersOf(step: Step): string {
  try {
    return configurationOf(step).allowedSigners;
  } catch (error) {
    throw error instanceof InputError ? new UnreadableSettings(error.message) : error;
  }
}

function accept(step: Step, name: string, signal: unknown): 'approval' | 'rejection' {
  const allowedSigners = allowedSignersOf(step);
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

/** Takes the signals in order, up to the first approval that can be acted on. */
export function recordDecisions(step: Step, name: string, signals: readonly unknown[]): Receipt {
  const { ledger, campaign } = step;
  // Asking the ledger makes a repeated attempt find the landing that its first attempt began.
  const landing = (): string | undefined => ledger.landings.unfinishedOf(campaign.id, name)?.id;
  let handled = 0;
  let hasRejection = false;
  for (; handled < signals.length && !landing(); handled++) {
    try {
      if (accept(step, name, signals[handled]) === 'rejection') hasRejection = true;
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      record(step, {
        type: 'decision-refused',
        key: refusalKey(name, signals[handled]),
        summary: `A decision was refused: ${error.message}`,
        // A config file's error may quote a command, which must not reach Temporal's history.
        data: { cause: error instanceof UnreadableSettings ? UNREADABLE : error.message },
      });
    }
  }
  return { handled, hasRejection, landing: landing(), isOnBranch: !!ledger.reviews.find(name) };
}
