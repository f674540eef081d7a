// Makes Temporal agree with the ledger: all of it once when the engine starts, and one campaign when a command drives it.
import type { WorkflowExecutionDescription as Run } from '@temporalio/client';
import { defaultPayloadConverter, type Payload } from '@temporalio/common';
import { batches, refusalKey, type SignedDecision, sha256 } from '../core/index.ts';
import { envelopeOf, firstBatch, SIGNALS, START_OPTIONS, sweepWorkflowId } from '../core/model/temporal.ts';
import type { Campaign } from '../platform/ledger/campaigns.ts';
import type { Ledger } from '../platform/ledger/ledger.ts';
import { unfinishedPlans } from '../remediation/state.ts';
import { unlessGone, type WorkflowClient, type WorkflowRef, workflowIdOf } from './workflow-client.ts';

const ACTIVITY = { scheduled: 1, started: 2, cancelRequested: 3 };
// A workflow task reaches this attempt after half a minute of failures, and not by a few crashes in a row.
const STUCK_ATTEMPT = 6;
const AT_ONCE = 20;

const campaignRefOf = ({ id, request }: Campaign): WorkflowRef => ({ campaign: id, isWatched: !!request.series });

/** Starts the campaign's workflow unless it runs, and that of any plan which is in the middle of a landing there. */
export async function ensureRunning(workflows: WorkflowClient, ledger: Ledger, id: string): Promise<void> {
  const campaign = ledger.campaigns.get(id);
  if (campaign.end && !campaign.isVerifying) return;
  const holder = ledger.landings.leaseOn(campaign.root);
  const landings = [...ledger.landings.unfinished(id), ...(holder && holder.campaign !== id ? [holder] : [])];
  for (const { campaign: owner, plan } of landings) await workflows.start({ campaign: owner, plan });
  await workflows.start(campaignRefOf(campaign));
}

/**
 * Has a workflow's steps tried again now, and not after their backoff.
 * @param isWorkerNew set before this worker polls, when the engine's lock proves that a started step died with the last
 */
export async function retryNow({ client }: WorkflowClient, run: Run, isWorkerNew = false): Promise<void> {
  const { workflowId, raw } = run;
  const { namespace } = client.options;
  const service = client.workflowService;
  const failure = { message: 'The engine was restarted', applicationFailureInfo: { type: 'EngineRestarted' } };
  for (const { activityId, state, attempt } of raw.pendingActivities ?? []) {
    const wasLost = isWorkerNew && (state === ACTIVITY.started || state === ACTIVITY.cancelRequested);
    // The step may have moved on meanwhile, which does as well.
    if (wasLost)
      await service.respondActivityTaskFailedById({ namespace, workflowId, activityId, failure }).catch(() => {});
    if (wasLost || (state === ACTIVITY.scheduled && (attempt ?? 1) > 1))
      await service.resetActivity({ namespace, execution: { workflowId }, id: activityId }).catch(() => {});
  }
}

/** Whether this engine's code can go on from the run's history. */
function isReplayable({ memo, raw }: Run): boolean {
  const isStuck = (raw.pendingWorkflowTask?.attempt ?? 0) >= STUCK_ATTEMPT;
  return memo?.remedyWorkflows === START_OPTIONS.memo.remedyWorkflows && !isStuck;
}

/** Replaces a run with one that starts from the ledger. What the old one was told and has not acted on goes along. */
async function restart(workflows: WorkflowClient, ledger: Ledger, ref: WorkflowRef): Promise<void> {
  const { events } = await workflows.client.workflow.getHandle(workflowIdOf(ref)).fetchHistory();
  const signals = (events ?? []).flatMap((event) => event.workflowExecutionSignaledEventAttributes ?? []);
  const decisions = signals
    .filter(({ signalName }) => signalName === SIGNALS.decision)
    .flatMap(({ input }) => input?.payloads?.map(signedDecisionIn) ?? []);
  const isPending = (decision?: SignedDecision): boolean =>
    !!decision &&
    !ledger.decisions.find(sha256(decision.statement)) &&
    !ledger.events.withKey(refusalKey(ref.plan ?? '', decision));
  const inbox = firstBatch(decisions.filter(isPending).reverse()).reverse();
  const switched = signals.findLast(({ signalName }) => signalName === SIGNALS.pause || signalName === SIGNALS.resume);
  const paused = switched && switched.signalName === SIGNALS.pause;

  const wasCancelled = !ref.plan && events?.some((event) => event.workflowExecutionCancelRequestedEventAttributes);
  if (wasCancelled) ledger.campaigns.update(ref.campaign, { stopping: 'cancelled' });
  await workflows.start({ ...ref, ...(ref.plan ? { inbox } : { paused }) }, 'TERMINATE_EXISTING');
  const summary = `Workflow ${workflowIdOf(ref)} was started again from the ledger`;
  ledger.events.record(ref.campaign, ref.plan, { type: 'workflow-restarted', summary });
}

/** Anyone can send anything as a signal. */
function signedDecisionIn(payload: Payload): SignedDecision | undefined {
  try {
    const envelope = envelopeOf(defaultPayloadConverter.fromPayload(payload));
    return typeof envelope === 'object' ? (envelope as SignedDecision) : undefined;
  } catch {
    return undefined;
  }
}

/** Call it before the worker polls, so that the worker never meets a run that it cannot replay. */
export async function reconcile(workflows: WorkflowClient, ledger: Ledger): Promise<void> {
  const running = async (workflowId: string): Promise<Run | undefined> => {
    const run = await unlessGone(workflows.client.workflow.getHandle(workflowId).describe());
    return run?.status.name === 'RUNNING' ? run : undefined;
  };
  const reconcileOne = async (ref: WorkflowRef): Promise<void> => {
    const run = await running(workflowIdOf(ref));
    if (run && isReplayable(run)) await retryNow(workflows, run, true);
    else if (run) await restart(workflows, ledger, ref);
    // A plan that has never been offered is its campaign's to start, since it may yet be split.
    else if (!ref.plan || ledger.plans.head(ref.plan).checked) await workflows.start(ref);
  };

  // Its rounds are in the ledger, so a sweep is simply started again with its schedule.
  for (const { id } of ledger.series.live()) {
    const sweep = await running(sweepWorkflowId(id));
    if (sweep && !isReplayable(sweep))
      await unlessGone(workflows.client.workflow.getHandle(sweep.workflowId).terminate());
  }
  const campaigns = ledger.campaigns.unfinished().map(campaignRefOf);
  const plans = campaigns.flatMap((ref) => unfinishedPlans(ledger, ref.campaign).map((plan) => ({ ...ref, plan })));
  // The plans come first, since a campaign of an earlier version takes its plans' runs with it when it ends.
  for (const refs of [plans, campaigns])
    for (const batch of batches(refs, AT_ONCE)) await Promise.all(batch.map(reconcileOne));
}
