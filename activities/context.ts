// Turns an activity's input into a step. The input holds only names, which only the workflow that owns them may use.
import { isBusyDatabase, isPassing, messageOf, StepError } from '../src/core/errors.ts';
import type { CampaignRef, LandingRef, PlanRef } from '../src/core/index.ts';
import { campaignWorkflowId, remediationWorkflowId } from '../src/core/index.ts';
import { pluginOf } from '../src/engine/plugins.ts';
import type { Shell } from '../src/platform/git/git.ts';
import { FencedOut } from '../src/platform/ledger/landings.ts';
import type { Ledger } from '../src/platform/ledger/ledger.ts';
import { placed } from '../src/remediation/review/place.ts';
import { record, requireCheckout, type Step } from '../src/remediation/step.ts';

/** What the engine gives an activity. */
export interface Context {
  ledger: Ledger;
  home: string;
  taskQueue: string;
  workflowId: string;
  activityType: string;
  signal: AbortSignal;
  /** The environment of the shell that last drove a campaign or a series. */
  environmentOf(id: string): NodeJS.ProcessEnv;
}

export type Activity<Input, Output> = (context: Context, input: Input) => Promise<Output>;
type Body<Input, Output> = (step: Step, input: Input) => Output | Promise<Output>;

interface StepOptions {
  /** Set for a step that must work while the checkout is gone, as on a disk that is not mounted. */
  needsNoCheckout?: boolean;
  /** The id of the workflow that owns a campaign's step. */
  owner?: (campaign: string) => string;
}

const foreign = (): StepError => new StepError('This workflow does not own what it names');

function stepOf(context: Context, ref: CampaignRef, workflowId: string, plan?: string): Step {
  const { ledger, home, signal } = context;
  const campaign = ledger.campaigns.find(String(ref?.campaign));
  if (!campaign || context.workflowId !== workflowId) throw foreign();
  if (plan !== undefined && ledger.plans.findHead(plan)?.campaign !== campaign.id) throw foreign();
  const env = context.environmentOf(campaign.id);
  const seen = plan ? placed(ledger, home, campaign, plan) : campaign;
  return { ledger, home, signal, env, plan, plugin: pluginOf(campaign), campaign: seen };
}

/** A failure's message may quote source text or a command, so it goes to the ledger and not to Temporal. */
async function perform<T>(context: Context, step: Step, options: StepOptions, body: () => T | Promise<T>): Promise<T> {
  try {
    if (!options.needsNoCheckout && !step.campaign.end) requireCheckout(step);
    return await body();
  } catch (error) {
    if (step.signal.aborted || error instanceof FencedOut || isBusyDatabase(error)) throw error;
    const summary = messageOf(error);
    const data = { step: context.activityType };
    // Each cause is recorded once for all of its attempts.
    const isRepeated = (): boolean =>
      step.ledger.events.after(step.campaign.id).findLast(({ plan }) => plan === step.plan)?.summary === summary;
    if (!isPassing(error)) record(step, { type: 'step-failed', summary, data });
    else if (!isRepeated()) record(step, { type: 'step-retrying', summary, data });
    throw error;
  }
}

export function campaignStep<Output, Input extends CampaignRef = CampaignRef>(
  body: Body<Input, Output>,
  options: StepOptions = {},
): Activity<Input, Output> {
  return async (context, input) => {
    const step = stepOf(context, input, (options.owner ?? campaignWorkflowId)(input?.campaign));
    return perform(context, step, options, () => body(step, input));
  };
}

export function planStep<Output, Input extends PlanRef = PlanRef>(
  body: Body<Input, Output>,
  options: StepOptions = {},
): Activity<Input, Output> {
  return async (context, input) => {
    const step = stepOf(context, input, remediationWorkflowId(input?.plan), String(input?.plan));
    return perform(context, step, options, () => body(step, input));
  };
}

/** A failure that would not pass also becomes a problem of the landing. */
export function landingStep<Output, Input extends LandingRef = LandingRef>(
  body: Body<Input, Output>,
  options: StepOptions = {},
): Activity<Input, Output> {
  return planStep(async (step, input: Input) => {
    const { landings } = step.ledger;
    if (!landings.ofCampaign(step.campaign.id).some(({ id, plan }) => id === input.landing && plan === input.plan))
      throw foreign();
    try {
      return await body(step, input);
    } catch (error) {
      if (!step.signal.aborted && !isPassing(error))
        landings.update(input.landing, { problems: [...landings.get(input.landing).problems, messageOf(error)] });
      throw error;
    }
  }, options);
}

/** A worker acts only for a series that was ordered in its own ledger, so a forged workflow can only repeat that order. */
export function seriesStep<Input extends { series: string }, Output>(
  body: (host: Context & Shell, input: Input) => Output | Promise<Output>,
): Activity<Input, Output> {
  return async (context, input) => {
    const series = context.ledger.series.find(String(input?.series));
    if (!series) throw foreign();
    return body({ ...context, env: context.environmentOf(series.id) }, input);
  };
}
