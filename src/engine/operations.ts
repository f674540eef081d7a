// What a command can ask of the engine.
import { setTimeout as sleep } from 'node:timers/promises';
import { type PlanRef, SIGNALS, type SignedDecision, UPDATES } from '../core/index.ts';
import type { Ledger } from '../platform/ledger/ledger.ts';
import type { StepRunner } from './activities.ts';
import type { EngineInfo } from './control.ts';
import { ensureRunning, retryNow } from './reconcile.ts';
import type { ScheduleSync } from './schedules.ts';
import { type WorkflowEvent, workflowEvents } from './temporal-history.ts';
import { unlessGone, type WorkflowClient, type WorkflowRef } from './workflow-client.ts';

// A command that hears nothing for this long sees to it that its campaign's workflow still runs.
const SILENCE_MS = 5000;

/** Counts the changes to the ledger and to the retries, for the commands that follow them. */
export class Changes {
  private count = 0;
  private next = Promise.withResolvers<void>();

  readonly announce = (): void => {
    this.count++;
    this.next.resolve();
    this.next = Promise.withResolvers();
  };

  async after(seen: number): Promise<number> {
    if (seen === this.count) await Promise.race([this.next.promise, sleep(SILENCE_MS, undefined, { ref: false })]);
    return this.count;
  }
}

interface Parts {
  info: Omit<EngineInfo, 'environments'>;
  ledger: Ledger;
  workflows: WorkflowClient;
  schedules: ScheduleSync;
  runner: StepRunner;
  changes: Changes;
  stop(): void;
}

export type EngineOperations = ReturnType<typeof operationsOf>;

export function operationsOf({ info, ledger, workflows, schedules, runner, changes, stop }: Parts) {
  const keep = (id: string, env: NodeJS.ProcessEnv): void => {
    runner.environments.set(id, env);
    runner.dropEnvironment(id);
  };
  return {
    info: (): EngineInfo => ({ ...info, environments: runner.environments.size }),
    stop: (): void => void setImmediate(stop),

    /** Sees that the campaign runs, and that its commands get this environment. */
    drive(campaign: string, env: NodeJS.ProcessEnv): Promise<void> {
      keep(campaign, env);
      return ensureRunning(workflows, ledger, campaign);
    },
    /** Sees that a series' schedule and round are as the ledger says, and that its commands get this environment. */
    async driveSeries(series: string, env: NodeJS.ProcessEnv): Promise<void> {
      keep(series, env);
      await schedules.sync(series);
    },
    /** Returns the count of changes once it differs from `seen`, or after a few seconds of silence. */
    nextChange: (seen: number): Promise<number> => changes.after(seen),

    /** Cuts short the backoff of the campaign's steps that are being retried. */
    async retryNow(campaign: string): Promise<void> {
      for (const [workflowId, retry] of runner.retries) {
        const run =
          retry.campaign === campaign && (await unlessGone(workflows.client.workflow.getHandle(workflowId).describe()));
        if (run) await retryNow(workflows, run);
      }
    },
    decide: workflows.decide.bind(workflows),
    reject: (plan: PlanRef, signed: SignedDecision): Promise<void> => workflows.signal(plan, SIGNALS.decision, signed),
    revalidate: (ref: WorkflowRef): Promise<void> => workflows.update(ref, UPDATES.revalidate),
    tell: workflows.tell.bind(workflows),
    history: (workflowId: string): Promise<WorkflowEvent[]> => workflowEvents(workflows.client, workflowId),
  };
}
