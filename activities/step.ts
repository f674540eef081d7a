import { ApplicationFailure, Context } from '@temporalio/activity';
import { FixError, InputError, messageOf, SetupError } from '../src/core/errors.ts';
import { campaignWorkflowId, remediationWorkflowId } from '../src/core/model/temporal.ts';
import { FencedOut } from '../src/platform/ledger/landings.ts';
import type { Ledger } from '../src/platform/ledger/ledger.ts';
import { placed } from '../src/remediation/review/place.ts';
import { record, type Step, StepError } from '../src/remediation/step.ts';

/** What a worker gives its activities. */
export interface Services {
  ledger: Ledger;
  home: string;
  taskQueue: string;
  /** Of a campaign or a series. */
  environmentOf(id: string): NodeJS.ProcessEnv;
}

export interface CampaignRef {
  campaign: string;
}
export interface PlanRef {
  plan: string;
}
export interface LandingRef extends PlanRef {
  landing: string;
}
export interface TrialRef extends LandingRef {
  trial: number;
}

export type Unbound<Input, Output> = (services: Services) => (input: Input) => Promise<Output>;
type Body<Input, Output> = (step: Step, input: Input) => Output | Promise<Output>;

const HEARTBEAT_MS = 250;
const ATTEMPTS_FOR_SURPRISES = 3;

const foreign = (): ApplicationFailure =>
  ApplicationFailure.nonRetryable('This workflow does not own what it names', 'NotOwner');

/** Heartbeats also deliver cancellation. */
export async function heartbeating<Output>(body: () => Output | Promise<Output>): Promise<Output> {
  const context = Context.current();
  const heartbeat = setInterval(() => context.heartbeat(), HEARTBEAT_MS);
  try {
    return await body();
  } finally {
    clearInterval(heartbeat);
  }
}

/**
 * Runs a step. A failure's message may quote source text or a
 * command, so it goes to the ledger, and Temporal's history learns only that the step failed.
 */
async function perform<Output>(
  step: Step,
  body: () => Output | Promise<Output>,
  onFailure?: (message: string) => void,
): Promise<Output> {
  const context = Context.current();
  try {
    return await heartbeating(body);
  } catch (error) {
    step.signal.throwIfAborted();
    if (error instanceof FencedOut) throw ApplicationFailure.retryable('Another attempt took over', error.name);
    const isExpected = [StepError, InputError, SetupError, FixError].some((kind) => error instanceof kind);
    if (!isExpected) context.log.warn('A step failed', { error });
    const nonRetryable = isExpected || context.info.attempt >= ATTEMPTS_FOR_SURPRISES;
    if (nonRetryable) {
      record(step, { type: 'step-failed', summary: messageOf(error), data: { step: context.info.activityType } });
      onFailure?.(messageOf(error));
    }
    throw ApplicationFailure.create({
      message: 'The step failed; `remedy history` has the cause',
      type: 'StepFailed',
      nonRetryable,
    });
  }
}

/** Arguments are only names, looked up in the ledger, and only the workflow with the matching id may use them. */
function stepFor(services: Services, workflowId: string, campaignId: string | undefined, plan?: string): Step {
  const context = Context.current();
  const campaign = campaignId && services.ledger.campaigns.find(campaignId);
  if (!campaign || context.info.workflowExecution?.workflowId !== workflowId) throw foreign();
  const { ledger, home } = services;
  return {
    ledger,
    home,
    campaign: plan ? placed(ledger, home, campaign, plan) : campaign,
    plan,
    env: services.environmentOf(campaign.id),
    signal: context.cancellationSignal,
  };
}

function stepForPlan(services: Services, input: PlanRef): Step {
  const plan = String(input?.plan);
  return stepFor(services, remediationWorkflowId(plan), services.ledger.plans.findHead(plan)?.campaign, plan);
}

export function campaignStep<Output, Input extends CampaignRef = CampaignRef>(
  body: Body<Input, Output>,
): Unbound<Input, Output> {
  return (services) => (input) => {
    const campaign = String(input?.campaign);
    const step = stepFor(services, campaignWorkflowId(campaign), campaign);
    return perform(step, () => body(step, input));
  };
}

export function planStep<Output, Input extends PlanRef = PlanRef>(body: Body<Input, Output>): Unbound<Input, Output> {
  return (services) => (input) => {
    const step = stepForPlan(services, input);
    return perform(step, () => body(step, input));
  };
}

export function landingStep<Output, Input extends LandingRef = LandingRef>(
  body: Body<Input, Output>,
): Unbound<Input, Output> {
  return (services) => (input) => {
    const step = stepForPlan(services, input);
    const { landings } = services.ledger;
    if (!landings.ofCampaign(step.campaign.id).some(({ id, plan }) => id === input.landing && plan === input.plan))
      throw foreign();
    const addProblem = (message: string): void =>
      landings.update(input.landing, { problems: [...landings.get(input.landing).problems, message] });
    return perform(step, () => body(step, input), addProblem);
  };
}
