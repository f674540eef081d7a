import { deliverNotices } from '../../campaigns/webhook.ts';
import { InputError, messageOf, SetupError } from '../../core/errors.ts';
import type { Config } from '../../core/model/config.ts';
import type { Due } from '../../core/model/review.ts';
import { configurationOf, type Step, StepError } from '../step.ts';
import { endTurn } from './build.ts';
import { pollOf } from './facts.ts';
import { inspect } from './inspection.ts';
import { setProblem } from './lifecycle.ts';

export const isPassing = (error: unknown): error is Error =>
  [SetupError, InputError, StepError].some((kind) => error instanceof kind);

/** A config file that is being edited must not end a campaign of weeks. */
export function optionsOf(step: Step): Config {
  try {
    return configurationOf(step).options;
  } catch (error) {
    if (error instanceof InputError) return step.campaign.request.flags;
    throw error;
  }
}

function holdUntilNextPoll(step: Step, plan: string, problem: string): void {
  setProblem(step, plan, problem, true);
  step.ledger.reviews.update(plan, { retryAt: Date.now() + pollOf(optionsOf(step)) });
}

/** A review outlasts a forge's outage, an expired token and a broken install: it says so, and tries again later. */
export async function patiently<T>(step: Step, plan: string, work: () => T | Promise<T>): Promise<T | undefined> {
  try {
    return await work();
  } catch (error) {
    step.signal.throwIfAborted();
    if (!isPassing(error)) throw error;
    holdUntilNextPoll(step, plan, error.message);
    return undefined;
  }
}

/** Gives the worktree back, looks at the review, and says what is due. */
export async function tend(
  step: Step,
  plan: string,
  { isAsked, hasFailed }: { isAsked: boolean; hasFailed: boolean },
): Promise<Due> {
  const { ledger } = step;
  endTurn(step, plan);
  if (hasFailed) {
    const failure = ledger.events
      .after(step.campaign.id)
      .findLast((event) => event.type === 'step-failed' && event.plan === plan);
    holdUntilNextPoll(step, plan, failure?.summary ?? 'A step failed; see `remedy history`');
  }
  const options = optionsOf(step);
  // Whatever goes wrong in one look must not end a campaign of weeks.
  const due = await inspect(step, plan, isAsked).catch((error: unknown): Due => {
    step.signal.throwIfAborted();
    holdUntilNextPoll(step, plan, messageOf(error));
    return { action: 'wait', milliseconds: pollOf(options) };
  });
  await deliverNotices(step);
  return ledger.transaction(() => {
    const waits = due.action === 'wait';
    const isLeft = waits && !!options.once;
    ledger.reviews.update(plan, { busy: !waits && due.action !== 'end', ...(isLeft && { end: 'left' }) });
    const offers = ledger.plans.head(plan).offers + Number(isAsked);
    ledger.plans.updateHead(plan, { offers, ...(waits && { phase: isLeft ? 'closed' : 'waiting' }) });
    return isLeft ? { action: 'end' } : due;
  });
}
