// The activities as Temporal sees them: each heartbeats here, runs in a step thread, and fails without its cause.
import { ApplicationFailure, Context } from '@temporalio/activity';
import type { Activities } from '../../activities/index.ts';
import { messageOf, webhookWorkflowId } from '../core/index.ts';
import type { Ledger } from '../platform/ledger/ledger.ts';
import { type Retry, saveRetries } from '../remediation/retries.ts';
import type { StepThreads } from './threads.ts';

const HEARTBEAT_MS = 250;

/** What the engine holds in memory about its running steps. */
export class StepRunner {
  /** The environments of the shells that drove each campaign or series. They hold tokens, so they are never stored. */
  readonly environments = new Map<string, NodeJS.ProcessEnv>();
  /** The steps that are being retried, by the id of their workflow. */
  readonly retries = new Map<string, Retry>();
  private readonly engine: EngineParts;

  constructor(engine: EngineParts) {
    this.engine = engine;
    this.saveRetries();
  }

  activities(names: readonly string[]): Activities {
    const run = (input?: Names): Promise<unknown> => this.run(input ?? {});
    return Object.fromEntries(names.map((name) => [name, run])) as unknown as Activities;
  }

  private async run(input: Names): Promise<unknown> {
    const context = Context.current();
    const { activityType, workflowExecution, isLocal } = context.info;
    const workflowId = workflowExecution?.workflowId ?? '';
    const id = String(input.campaign ?? input.series);
    const environments = { [id]: this.environmentOf(id) };
    const call = { workflowId, activityType, input, env: this.engine.env, environments };
    // Heartbeats also deliver cancellation.
    using _heartbeats = isLocal ? undefined : setInterval(() => context.heartbeat(), HEARTBEAT_MS);
    const outcome = await this.engine.threads
      .callerFor(id, context.cancellationSignal)('run', call)
      .catch((error: unknown) => ({ cause: messageOf(error), isPassing: true }));
    this.dropEnvironment(id);

    const isRetried = 'cause' in outcome && outcome.isPassing && !context.cancellationSignal.aborted;
    // A webhook that is down holds nothing up.
    if (isRetried && workflowId !== webhookWorkflowId(id)) {
      const at = new Date().toISOString();
      const since = this.retries.get(workflowId)?.since ?? at;
      const { cause } = outcome;
      this.retries.set(workflowId, { campaign: id, plan: input.plan, step: activityType, cause, since, at });
      this.saveRetries();
    } else if (!isLocal && this.retries.delete(workflowId)) this.saveRetries();

    if ('value' in outcome) return outcome.value;
    context.cancellationSignal.throwIfAborted();
    const message = 'The step failed; `remedy status` and `remedy history` have the cause';
    if (isRetried) throw ApplicationFailure.retryable(message, 'PassingFault');
    throw ApplicationFailure.nonRetryable(message, 'StepFailed');
  }

  private saveRetries(): void {
    try {
      saveRetries(this.engine.home, [...this.retries.values()]);
    } catch {
      // The disk is full, which every command reports by itself.
    }
    this.engine.onChange();
  }

  /** A campaign of a series starts with the series' environment. */
  private environmentOf(id: string): NodeJS.ProcessEnv | undefined {
    const series = this.environments.has(id) ? undefined : this.engine.ledger.campaigns.find(id)?.request.series;
    const inherited = series && this.environments.get(series);
    if (inherited) this.environments.set(id, inherited);
    return this.environments.get(id);
  }

  /** Forgets a shell's environment once no step will need it. */
  dropEnvironment(id: string): void {
    const { campaigns, events, series } = this.engine.ledger;
    const campaign = campaigns.find(id);
    const hasWebhook = this.environments.get(id)?.REMEDY_WEBHOOK_URL;
    const isNeeded = campaign
      ? !campaign.end || campaign.isVerifying || (hasWebhook && events.undeliveredNotices(id).length > 0)
      : series.live().some((each) => each.id === id);
    if (!isNeeded) this.environments.delete(id);
  }
}

type Names = { campaign?: string; series?: string; plan?: string };

type EngineParts = { home: string; env: NodeJS.ProcessEnv; ledger: Ledger; threads: StepThreads; onChange(): void };
