// Runs the real workflows on a real Temporal server, with activities that a test scripts.
import { randomUUID } from 'node:crypto';
import { ApplicationFailure, Context } from '@temporalio/activity';
import { DefaultLogger, NativeConnection, Runtime, Worker } from '@temporalio/worker';
import { onTestFinished } from 'vitest';
import { ACTIVITIES } from '../../activities/index.ts';
import { WorkflowClient } from '../../src/engine/workflow-client.ts';
import { WORKFLOW_BUNDLE } from '../../src/platform/process/installation.ts';
import { until } from './repo.ts';
import { startCluster } from './temporal.ts';

Runtime.install({ logger: new DefaultLogger('ERROR'), telemetryOptions: { logging: { filter: 'off' } } });

export const passingFault = () => ApplicationFailure.retryable('It passes', 'PassingFault');
export const lastingFailure = () => ApplicationFailure.nonRetryable('It lasts', 'StepFailed');
export const APPROVAL = { statement: 'approval', signature: 'signature' };

/** Runs until the activity is cancelled, as a slow gate does. */
export async function untilCancelled() {
  const context = Context.current();
  using _heartbeats = setInterval(() => context.heartbeat(), 50);
  await context.cancelled;
}

/** What each step answers unless the test says otherwise: one plan, which one approval lands whole. */
const USUAL = {
  takeInFindings: () => ({ hasTasks: false, stopping: null }),
  closeCampaign: () => 'done',
  verifyCampaign: () => ({ hasNotices: false }),
  resumePlan: () => ({ state: 'in-checkout', checkout: 'checkout' }),
  runBuiltInChecks: () => 'token',
  recordDecisions: ({ signals }) => ({ handled: signals.length, landing: 'landing' }),
  decisionResult: () => ({ result: 'landed' }),
  runCommandChecks: () => true,
  stageFiles: () => true,
  runGates: () => true,
  concludeLanding: () => false,
  beginBuild: () => ({ buildKey: 'key' }),
  markWaiting: () => ({ poll: 3_600_000 }),
};

/** `calls` lists each activity that was called, as `name` or with a plan as `plan name`. */
export async function scripted(script = {}, ...serverSettings) {
  const { client, address } = await startCluster(...serverSettings);
  const calls = [];
  const activity = (name) => async (input) => {
    calls.push(input.plan ? `${input.plan} ${name}` : name);
    return (script[name] ?? USUAL[name])?.(input);
  };
  const taskQueue = randomUUID();
  const connection = await NativeConnection.connect({ address });
  const worker = await Worker.create({
    connection,
    taskQueue,
    workflowBundle: { codePath: WORKFLOW_BUNDLE },
    activities: Object.fromEntries(Object.keys(ACTIVITIES).map((name) => [name, activity(name)])),
    maxHeartbeatThrottleInterval: 50,
  });
  const running = worker.run();
  onTestFinished(async () => {
    worker.shutdown();
    await running;
    await connection.close();
  });

  const handle = (workflowId) => client.workflow.getHandle(workflowId);
  return {
    calls,
    handle,
    workflows: new WorkflowClient(client, { taskQueue, searchable: false }),
    callsOf: (plan) => calls.flatMap((call) => (call.startsWith(`${plan} `) ? call.slice(plan.length + 1) : [])),
    called: (call, times = 1) => until(() => calls.filter((each) => each === call).length >= times, call),
    /** The names of the timers that a workflow's current run has started. */
    async timersOf(workflowId) {
      const { events } = await handle(workflowId).fetchHistory();
      const timers = events.filter((event) => event.timerStartedEventAttributes);
      return timers.map(({ userMetadata }) => JSON.parse(Buffer.from(userMetadata.summary.data)));
    },
  };
}

/** An activity that gives these answers in turn, and the last from then on. An error is thrown. */
export function inTurn(...answers) {
  return () => {
    const answer = answers.length > 1 ? answers.shift() : answers[0];
    if (answer instanceof Error) throw answer;
    return answer;
  };
}
