// A campaign's hold on its plans' workflows. They outlive its run, and each signals its own end.
import { getExternalWorkflowHandle, setHandler, sleep, startChild, TerminatedFailure } from '@temporalio/workflow';
import { type CampaignInput, remediationWorkflowId } from '../src/core/model/temporal.ts';
import type { Timer } from './messages.ts';
import { changedSignal, DETACHED, isDelivered, planEndedSignal, unlessRunning, waitUntil } from './messages.ts';
import { remediation } from './remediation.ts';

const CHECK_STOPPED: Timer = { name: 'See whether the plan has stopped', milliseconds: 10_000 };

export class RunningPlans {
  /** Set when a plan's workflow has ended, until the campaign has looked at its plans again. */
  hasChanged = false;
  readonly names: Set<string>;
  private readonly input: CampaignInput;

  constructor(input: CampaignInput) {
    this.input = input;
    this.names = new Set(input.running);
    setHandler(planEndedSignal, (plan) => this.forget(plan));
  }

  private forget(plan: string): void {
    this.names.delete(plan);
    this.hasChanged = true;
  }

  async start(plan: string): Promise<void> {
    if (this.names.has(plan)) return;
    this.names.add(plan);
    const { campaign, searchable, isWatched } = this.input;
    const options = { ...DETACHED, workflowId: remediationWorkflowId(plan), staticSummary: `Plan ${plan}` };
    const starting = startChild(remediation, { ...options, args: [{ campaign, plan, searchable, isWatched }] });
    const child = await unlessRunning(starting);
    // A workflow that is terminated or fails cannot signal. The ledger holds its plan's state, so it is started again.
    const restart = async (error: Error): Promise<void> => {
      if (!(error.cause instanceof TerminatedFailure)) await sleep('1 minute', { summary: `Start ${plan} again` });
      this.forget(plan);
    };
    child
      ?.result()
      .catch(restart)
      .catch(() => {});
  }

  /** Cancels a plan's workflow, and waits until it has restored its files. */
  async stop(plan: string): Promise<void> {
    const workflow = getExternalWorkflowHandle(remediationWorkflowId(plan));
    this.names.add(plan);
    await isDelivered(workflow.cancel());
    // A signal, unlike a cancellation, fails once the workflow has ended.
    while (this.names.has(plan) && (await isDelivered(workflow.signal(changedSignal))))
      await waitUntil(() => !this.names.has(plan), CHECK_STOPPED);
  }
}
