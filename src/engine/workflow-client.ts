import { type Client, type WorkflowExecutionDescription, WorkflowNotFoundError } from '@temporalio/client';
import { batches } from '../core/collections.ts';
import { messageOf } from '../core/errors.ts';
import type { SignedDecision } from '../core/model/decision.ts';
import type { Queue } from '../core/model/review.ts';
import {
  type CampaignInput,
  campaignWorkflowId,
  remediationWorkflowId,
  SIGNALS,
  WORKFLOW_TASK_TIMEOUT,
} from '../core/model/temporal.ts';
import { DUE_VERIFICATIONS } from '../core/model/verification.ts';
import type { Ledger } from '../platform/ledger/ledger.ts';
import { campaignState, isVerifying, unfinishedPlans } from '../remediation/state.ts';

const ACTIVITY_STARTED = 2;
const ACTIVITY_CANCEL_REQUESTED = 3;
// Reached after half a minute of failures, and not by a few crashes in a row.
const STALLED_ATTEMPT = 6;

async function unlessGone<T>(call: Promise<T>): Promise<T | undefined> {
  try {
    return await call;
  } catch (error) {
    if (error instanceof WorkflowNotFoundError) return undefined;
    throw error;
  }
}

/** Starts and messages the workflows of one ledger's campaigns. */
export class Dispatcher {
  private readonly client: Client;
  private readonly ledger: Ledger;
  private readonly options: { taskQueue: string; searchable: boolean };
  /** The campaigns that were asked to run since the last look for stalled workflows, and the runs that it suspected. */
  private readonly driven = new Set<string>();
  private suspects = new Set<string>();

  constructor(client: Client, ledger: Ledger, options: { taskQueue: string; searchable: boolean }) {
    this.client = client;
    this.ledger = ledger;
    this.options = options;
  }

  /** Starts the campaign's workflow unless it runs. One that was terminated or lost starts again from the ledger. */
  async ensureRunning(campaign: string): Promise<void> {
    const { end, request } = this.ledger.campaigns.get(campaign);
    if (end && !isVerifying(this.ledger, campaign)) return;
    this.driven.add(campaign);
    const specDriven = end ? undefined : request.sdd && true;
    await this.client.workflow.start('campaign', {
      workflowId: campaignWorkflowId(campaign),
      workflowIdConflictPolicy: 'USE_EXISTING',
      taskQueue: this.options.taskQueue,
      args: [{ campaign, searchable: this.options.searchable, specDriven } satisfies CampaignInput],
      staticSummary: `Remedy campaign ${campaign}`,
      workflowTaskTimeout: WORKFLOW_TASK_TIMEOUT,
    });
  }

  /** Sends a decision, or with none a request to revalidate. False when the plan's workflow cannot take it yet. */
  async signal(plan: string, decision?: SignedDecision): Promise<boolean> {
    const handle = this.client.workflow.getHandle(remediationWorkflowId(plan));
    const sent = decision ? handle.signal(SIGNALS.decision, decision) : handle.signal(SIGNALS.revalidate);
    try {
      return (await unlessGone(sent.then(() => true))) ?? false;
    } catch (error) {
      // A run that has had its 10,000 signals takes no more until it has continued as new.
      if (/limit for signal/.test(messageOf((error as Error).cause))) return false;
      throw error;
    }
  }

  async cancel(campaign: string): Promise<void> {
    await unlessGone(this.client.workflow.getHandle(campaignWorkflowId(campaign)).cancel());
  }

  async pause(campaign: string, paused: boolean): Promise<void> {
    await unlessGone(
      this.client.workflow.getHandle(campaignWorkflowId(campaign)).signal(paused ? SIGNALS.pause : SIGNALS.resume),
    );
  }

  /** Campaigns with work to do, as opposed to those that only wait for a person. */
  busyCampaigns(): string[] {
    const { ledger } = this;
    return this.unfinishedCampaigns().filter((id) => campaignState(ledger, ledger.campaigns.get(id)) !== 'waiting');
  }

  private unfinishedCampaigns(): string[] {
    const { campaigns, memos } = this.ledger;
    return [...campaigns.open().map(({ id }) => id), ...memos.all<string>(DUE_VERIFICATIONS)];
  }

  /** Campaigns that wait on timers: for a forge to be polled, or for the pace to allow the next plan. */
  watchingCampaigns(): string[] {
    const { campaigns, reviews, memos } = this.ledger;
    const isPaced = (id: string): boolean => !!memos.get<Queue>('queue', id)?.isTimed;
    return campaigns
      .open()
      .flatMap(({ id }) => (isPaced(id) || reviews.ofCampaign(id).some(({ end }) => !end) ? [id] : []));
  }

  private async forEachRunning(
    campaigns: readonly string[],
    visit: (run: WorkflowExecutionDescription, campaign: string) => Promise<void>,
  ): Promise<void> {
    const workflows = campaigns.flatMap((campaign) =>
      [campaignWorkflowId(campaign), ...unfinishedPlans(this.ledger, campaign).map(remediationWorkflowId)].map(
        (workflowId) => ({ campaign, workflowId }),
      ),
    );
    for (const batch of batches(workflows, 20)) {
      await Promise.all(
        batch.map(async ({ campaign, workflowId }) => {
          const run = await unlessGone(this.client.workflow.getHandle(workflowId).describe());
          if (run?.status.name === 'RUNNING') await visit(run, campaign);
        }),
      );
    }
  }

  /**
   * Terminates the workflows that cannot take their next step, so that they start again from the ledger: a flood of
   * signals can leave a history that no worker replays in time. One look is not enough, since a worker that was only
   * busy catches up at once.
   */
  async endStalledWorkflows(): Promise<void> {
    const [campaigns, earlier] = [[...this.driven], this.suspects];
    this.driven.clear();
    this.suspects = new Set();
    await this.forEachRunning(campaigns, async ({ workflowId, runId, raw }, campaign) => {
      if ((raw.pendingWorkflowTask?.attempt ?? 0) < STALLED_ATTEMPT) return;
      this.suspects.add(runId);
      if (!earlier.has(runId)) return;
      const summary = `Workflow ${workflowId} could not go on from its history, and starts again from the ledger`;
      this.ledger.events.record({ campaign, type: 'workflow-stalled', key: `stalled ${runId}`, summary });
      await unlessGone(this.client.workflow.getHandle(workflowId, runId).terminate(summary));
    });
  }

  /**
   * Fails the activities that the last worker died in, so that they are retried now and not after their timeout.
   * Call it before this worker polls: the engine's lock proves that no other is running them.
   */
  async retryLostActivities(): Promise<void> {
    const { namespace } = this.client.options;
    await this.forEachRunning(this.unfinishedCampaigns(), async ({ workflowId, raw }) => {
      for (const { activityId, state } of raw.pendingActivities ?? []) {
        if (state !== ACTIVITY_STARTED && state !== ACTIVITY_CANCEL_REQUESTED) continue;
        const failure = { message: 'The engine was restarted', applicationFailureInfo: { type: 'EngineRestarted' } };
        // It may have timed out meanwhile, which does as well.
        await this.client.workflowService
          .respondActivityTaskFailedById({ namespace, workflowId, activityId, failure })
          .catch(() => {});
      }
    });
  }
}
