// Tells an approver what became of their approval, once the plan's workflow has acted on it.
import { type DecisionQuestion, type DecisionResult, type Review, tokenOf } from '../../core/index.ts';
import type { Head } from '../../platform/ledger/plans.ts';
import { changedSettings } from '../../platform/settings/settings.ts';
import type { Step } from '../step.ts';
import { withQuorum } from './approval.ts';

type Answer = Omit<DecisionResult, 'token'>;

function outdated({ ledger, campaign }: Step, head: Head, digest: string): Answer {
  const because = (cause: string): Answer => ({ result: 'outdated', cause });
  const ending = campaign.end ?? campaign.stopping;
  if (ending && ending !== 'done')
    return because(`its campaign ${ending === 'cancelled' ? 'was cancelled' : 'has halted'}`);
  if (head.phase === 'closed') return because('nothing of the plan waits for a decision any more');
  if (!ledger.plans.versions(head.name).includes(digest)) return because('the plan never had that version');
  const signed = ledger.plans.header(digest);
  const now = ledger.plans.header(head.digest);
  const settings = changedSettings(signed.settings, now.settings);
  if (settings.length) return because(`the settings changed (${settings.join(', ')})`);
  return because('its fixes or their files have changed');
}

function ofReview(step: Step, head: Head, review: Review, digest: string, landing: string | null): Answer {
  const { plans, decisions, landings } = step.ledger;
  if (!landing && !withQuorum(plans.load(digest), decisions.approvals(digest, null)).size) return { result: 'counted' };
  if ((step.campaign.end ?? step.campaign.stopping) === 'cancelled') return { result: 'cancelled' };
  const result = landing && landings.get(landing).result;
  if (result && result !== 'landed') return result === 'outdated' ? outdated(step, head, digest) : { result };
  if (review.end === 'merged') return { result: 'landed' };
  if (review.problem && review.hasFailed) return { result: 'incomplete' };
  if (!landing && head.digest !== digest) return outdated(step, head, digest);
  return { result: review.problem || review.end === 'closed' ? 'incomplete' : 'presented' };
}

function answerTo(step: Step, head: Head, { digest, id, refusal }: DecisionQuestion): Answer {
  const { ledger, campaign } = step;
  const decision = ledger.decisions.find(id);
  const review = ledger.reviews.find(head.name);
  if (decision && review) return ofReview(step, head, review, digest, decision.landing);
  if (decision) {
    if (!decision.landing) return { result: 'counted' };
    const { result = 'parked' } = ledger.landings.get(decision.landing);
    return result === 'outdated' ? outdated(step, head, digest) : { result };
  }
  if (head.digest !== digest || head.phase === 'closed' || campaign.stopping) return outdated(step, head, digest);
  const refused = ledger.events.withKey(refusal);
  if (refused?.type === 'decision-refused') return { result: 'refused', cause: refused.data?.cause };
  return { result: head.problem || review?.hasFailed ? 'parked' : 'unknown' };
}

export function decisionResult(step: Step, name: string, question: DecisionQuestion): DecisionResult {
  return step.ledger.snapshot(() => {
    const head = step.ledger.plans.head(name);
    return { ...answerTo(step, head, question), token: head.phase === 'closed' ? undefined : tokenOf(head) };
  });
}
