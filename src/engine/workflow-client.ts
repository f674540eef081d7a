// Starts Remedy's workflows and sends them messages. An approver on another machine uses it as the engine does.
import { setTimeout as sleep } from 'node:timers/promises';
import {
  type Client,
  isGrpcServiceError,
  WithStartWorkflowOperation,
  WorkflowNotFoundError,
  WorkflowUpdateFailedError,
} from '@temporalio/client';
import { InputError, refusalKey, SetupError, type SignedDecision, sha256 } from '../core/index.ts';
import type { CampaignInput, CampaignRef, DecisionQuestion, DecisionResult, PlanRef } from '../core/model/temporal.ts';
import {
  ATTRIBUTES,
  campaignWorkflowId,
  type RemediationInput,
  remediationWorkflowId,
  SIGNALS,
  START_OPTIONS,
  UPDATES,
} from '../core/model/temporal.ts';
import { connect } from './cluster.ts';
import { clusterOf } from './connection.ts';

const ATTEMPTS = 100;
const PAUSE_MS = 500;
// The gRPC codes of a call that met a run's limit, or whose run ended first.
const WORTH_REPEATING = { NOT_FOUND: 5, RESOURCE_EXHAUSTED: 8, ABORTED: 10 };

export async function unlessGone<T>(call: Promise<T>): Promise<T | undefined> {
  try {
    return await call;
  } catch (error) {
    if (error instanceof WorkflowNotFoundError) return undefined;
    throw error;
  }
}

/** Whether a message failed only because its run was terminated, continued as new, or could take no more. */
function isWorthRepeating(error: unknown): boolean {
  const { cause } = error as Error;
  if (error instanceof WorkflowUpdateFailedError)
    return (cause as { type?: string })?.type === 'AcceptedUpdateCompletedWorkflow';
  if (error instanceof WorkflowNotFoundError) return true;
  if (!isGrpcServiceError(cause)) return false;
  return Object.values(WORTH_REPEATING).includes(cause.code) || /limit/.test(cause.message);
}

async function repeated<T>(send: () => Promise<T>): Promise<T> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await send();
    } catch (error) {
      if (attempt === ATTEMPTS || !isWorthRepeating(error)) throw error;
      await sleep(Math.min(attempt * 20, PAUSE_MS));
    }
  }
}

/** Names the workflow of a campaign, or with `plan` that of one of its plans. */
export type WorkflowRef = CampaignRef & Partial<RemediationInput & CampaignInput>;

export const workflowIdOf = ({ campaign, plan }: WorkflowRef): string =>
  plan ? remediationWorkflowId(plan) : campaignWorkflowId(campaign);

/** Each message starts its workflow again from the ledger, should that have ended, been terminated or been lost. */
export class WorkflowClient {
  readonly client: Client;
  private readonly worker: { taskQueue: string; searchable: boolean };

  constructor(client: Client, worker: { taskQueue: string; searchable: boolean }) {
    this.client = client;
    this.worker = worker;
  }

  private startOf(ref: WorkflowRef) {
    const { taskQueue, searchable } = this.worker;
    const options = {
      ...START_OPTIONS,
      taskQueue,
      workflowId: workflowIdOf(ref),
      workflowIdConflictPolicy: 'USE_EXISTING' as const,
      staticSummary: ref.plan ? `Plan ${ref.plan}` : `Remedy campaign ${ref.campaign}`,
      args: [{ ...ref, searchable }],
    };
    return { type: ref.plan ? 'remediation' : 'campaign', options };
  }

  async start(ref: WorkflowRef, ifRunning: 'USE_EXISTING' | 'TERMINATE_EXISTING' = 'USE_EXISTING'): Promise<void> {
    const { type, options } = this.startOf(ref);
    await this.client.workflow.start(type, { ...options, workflowIdConflictPolicy: ifRunning });
  }

  async signal(ref: WorkflowRef, signal: string, ...signalArgs: unknown[]): Promise<void> {
    const { type, options } = this.startOf(ref);
    await repeated(() => this.client.workflow.signalWithStart(type, { ...options, signal, signalArgs }));
  }

  update<Result>(ref: WorkflowRef, name: string, ...args: unknown[]): Promise<Result> {
    const { type, options } = this.startOf(ref);
    return repeated(() => {
      const startWorkflowOperation = new WithStartWorkflowOperation(type, options);
      return this.client.workflow.executeUpdateWithStart(name, { args: args as [unknown], startWorkflowOperation });
    });
  }

  /**
   * Signals an approval, and returns what became of it.
   * @param isRepeated set by a caller who asks again, so that the approval is not sent twice
   */
  async decide(plan: PlanRef, digest: string, approval: SignedDecision, isRepeated = false): Promise<DecisionResult> {
    const refusal = refusalKey(plan.plan, approval);
    const question: DecisionQuestion = { digest, id: sha256(approval.statement), refusal };
    for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
      // A signal is lost with its run, when that is terminated before it has acted on it.
      if (attempt > 0 || !isRepeated) await this.signal(plan, SIGNALS.decision, approval);
      const answer = await this.update<DecisionResult>(plan, UPDATES.decisionResult, question);
      if (answer.result !== 'unknown') return answer;
    }
    throw new SetupError(`The workflow of ${plan.plan} keeps losing the approval`);
  }

  /** For a campaign of this worker or of another. */
  async tell(campaign: string, message: 'cancel' | 'pause' | 'resume'): Promise<void> {
    const handle = this.client.workflow.getHandle(campaignWorkflowId(campaign));
    await unlessGone<unknown>(message === 'cancel' ? handle.cancel() : handle.signal(SIGNALS[message]));
  }
}

/** Sends an approval from a machine that has no engine and no ledger. */
export async function decideRemotely(
  env: NodeJS.ProcessEnv,
  plan: PlanRef,
  digest: string,
  approval: SignedDecision,
): Promise<DecisionResult> {
  const client = await connect(clusterOf(env));
  try {
    const run = await unlessGone(client.workflow.getHandle(remediationWorkflowId(plan.plan)).describe());
    if (!run) throw new InputError(`No plan ${plan.plan} waits for a decision on ${env.TEMPORAL_ADDRESS}`);
    const searchable = run.typedSearchAttributes.getAll().some(({ key }) => key.name === ATTRIBUTES.plan);
    return await new WorkflowClient(client, { taskQueue: run.taskQueue, searchable }).decide(plan, digest, approval);
  } finally {
    await client.connection.close();
  }
}
