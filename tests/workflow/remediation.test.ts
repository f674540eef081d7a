import { expect, test } from 'vitest';
import { until } from '../support/repo.ts';
import { APPROVAL, inTurn, lastingFailure, passingFault, scripted, untilCancelled } from '../support/workflows.ts';

const PLAN = { campaign: 'c', plan: 'p' };
const OFFER = ['validateEvidence', 'checkRegions', 'runBuiltInChecks'];
const UP_TO_THE_GATES = [
  'takeLease',
  'validateEvidence',
  'checkRegions',
  'runCommandChecks',
  'stageFiles',
  'swapFiles',
  'runGates',
];

test('offers the plan, lands an approval and then answers the approver', async () => {
  const { workflows, callsOf } = await scripted();
  expect(await workflows.decide(PLAN, 'digest', APPROVAL)).toEqual({ result: 'landed' });
  expect(callsOf('p').slice(0, 14)).toEqual([
    'resumePlan',
    ...OFFER,
    'recordDecisions',
    ...UP_TO_THE_GATES,
    'concludeLanding',
    'decisionResult',
  ]);
});

test('rolls back when a step of the landing fails, and offers the plan again', async () => {
  const { workflows, callsOf } = await scripted({ runGates: inTurn(lastingFailure()) });
  await workflows.decide(PLAN, 'digest', APPROVAL);
  expect(callsOf('p').slice(-7)).toEqual(['runGates', 'rollBack', 'abandonLanding', ...OFFER, 'decisionResult']);
});

test('retries a passing fault, and the approval lands', async () => {
  const recordDecisions = inTurn(passingFault(), passingFault(), passingFault(), { handled: 1, landing: 'landing' });
  const { workflows, callsOf } = await scripted({ recordDecisions });
  await workflows.decide(PLAN, 'digest', APPROVAL);
  expect(callsOf('p').slice(4, 9)).toEqual([...Array(4).fill('recordDecisions'), 'takeLease']);
});

test('parks a plan whose step fails, and keeps its approval for when it is resumed', async () => {
  const recordDecisions = inTurn(lastingFailure(), { handled: 1, landing: 'landing' });
  const { workflows, callsOf } = await scripted({ recordDecisions });
  await workflows.decide(PLAN, 'digest', APPROVAL);
  expect(callsOf('p').slice(-3)).toEqual(['recordDecisions', 'parkPlan', 'decisionResult']);
  await workflows.update(PLAN, 'revalidate');
  expect(callsOf('p').at(-1)).toBe('concludeLanding');
});

test('a step on this machine is retried for hours, and one with files half written for less than a minute', async () => {
  const { workflows, handle } = await scripted();
  await workflows.start(PLAN);
  const run = handle('remediation/p');
  const { runId } = await run.describe();
  await workflows.decide(PLAN, 'digest', APPROVAL);
  const { events } = await workflows.client.workflow.getHandle('remediation/p', runId).fetchHistory();
  const patienceOf = (name) => {
    const { retryPolicy } = events
      .map((event) => event.activityTaskScheduledEventAttributes)
      .find((each) => each?.activityType.name === name);
    return retryPolicy.maximumAttempts * Number(retryPolicy.maximumInterval.seconds);
  };
  expect(patienceOf('stageFiles')).toBeGreaterThan(5 * 3600);
  expect(patienceOf('swapFiles')).toBeLessThan(60);
});

test('takes back what an earlier run left, before anything else', async () => {
  const { workflows, callsOf } = await scripted({ resumePlan: () => ({ state: 'in-checkout', interrupted: 'old' }) });
  await workflows.update(PLAN, 'revalidate');
  expect(callsOf('p').slice(0, 4)).toEqual(['resumePlan', 'rollBack', 'abandonLanding', 'validateEvidence']);
});

test('loses no signal when it continues as new', async () => {
  const seen = [];
  const recordDecisions = ({ signals }) => {
    seen.push(...signals.map(({ statement }) => statement));
    return { handled: signals.length };
  };
  const { workflows, called } = await scripted({ recordDecisions }, 'limit.historyCount.suggestContinueAsNew=30');
  const sent = Array.from({ length: 60 }, (_, index) => `${index}`);
  for (const statement of sent) await workflows.signal(PLAN, 'decision', { ...APPROVAL, statement });
  await until(() => seen.length >= sent.length);
  await called('p resumePlan', 2);
  expect(seen).toEqual(sent);
});

test('plans of one checkout land in turn', async () => {
  const gate = Promise.withResolvers();
  const { workflows, called, calls, timersOf } = await scripted({
    runGates: ({ plan }) => plan !== 'p' || gate.promise,
  });
  const first = workflows.decide(PLAN, 'digest', APPROVAL);
  await called('p runGates');
  const second = workflows.decide({ campaign: 'd', plan: 'q' }, 'digest', APPROVAL);
  await until(async () => (await timersOf('remediation/q').catch(() => [])).includes('Ask for the lock again'));
  expect(calls).not.toContain('q takeLease');
  gate.resolve(true);
  await Promise.all([first, second]);
  expect(calls.indexOf('q takeLease')).toBeGreaterThan(calls.indexOf('p concludeLanding'));
});

test('a holder that was terminated does not keep the lock', async () => {
  const { workflows, called, handle } = await scripted({ runGates: ({ plan }) => plan !== 'p' || untilCancelled() });
  await workflows.signal(PLAN, 'decision', APPROVAL);
  await called('p runGates');
  await handle('remediation/p').terminate();
  expect(await workflows.decide({ campaign: 'd', plan: 'q' }, 'digest', APPROVAL)).toEqual({ result: 'landed' });
});
