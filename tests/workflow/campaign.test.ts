import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { until } from '../support/repo.ts';
import { APPROVAL, inTurn, lastingFailure, passingFault, scripted, untilCancelled } from '../support/workflows.ts';

const CAMPAIGN = { campaign: 'c' };
const planNamed = (plan) => ({ ...CAMPAIGN, plan });

/** A campaign whose plans are open until they have landed. */
async function started(plans, script, ...settings) {
  const open = new Set(plans);
  const usual = {
    openPlans: () => ({ plans: [...open] }),
    stopCampaign: () => [...open],
    concludeLanding: ({ plan }) => !open.delete(plan),
    resumePlan: ({ plan }) => ({ state: open.has(plan) ? 'in-checkout' : 'closed', checkout: plan }),
  };
  const harness = await scripted({ ...usual, ...script }, ...settings);
  await harness.workflows.start(CAMPAIGN);
  return { ...harness, approve: (plan) => harness.workflows.decide(planNamed(plan), 'digest', APPROVAL) };
}

test('closes and verifies once its last plan has ended', async () => {
  const { approve, called, calls, handle } = await started(['p', 'q']);
  await called('q runBuiltInChecks');
  await approve('p');
  expect(calls).not.toContain('closeCampaign');
  await approve('q');
  await handle('campaign/c').result();
  expect(calls.filter((call) => !call.includes(' ')).slice(-3)).toEqual([
    'openPlans',
    'closeCampaign',
    'verifyCampaign',
  ]);
});

test("one plan's failure parks that plan alone, and nothing is restored under its sibling's gate", async () => {
  const gate = Promise.withResolvers();
  const { approve, called, calls } = await started(['p', 'q'], {
    runGates: () => gate.promise,
    recordDecisions: ({ plan }) =>
      plan === 'p' ? { handled: 1, landing: 'landing' } : Promise.reject(lastingFailure()),
  });
  const landing = approve('p');
  await called('p runGates');
  await approve('q');
  gate.resolve(true);
  await landing;
  expect(calls).toEqual(expect.arrayContaining(['q parkPlan', 'p concludeLanding']));
  expect(calls.filter((call) => /rollBack|stopCampaign|closeCampaign/.test(call))).toEqual([]);
});

test('when it is cancelled, a gate ends and its files are restored before it closes', async () => {
  const { workflows, called, calls, handle } = await started(['p'], {
    runGates: untilCancelled,
    rollBack: () => sleep(300),
  });
  await workflows.signal(planNamed('p'), 'decision', APPROVAL);
  await called('p runGates');
  await handle('campaign/c').cancel();
  await called('verifyCampaign');
  expect(calls.slice(-5)).toEqual([
    'stopCampaign',
    'p rollBack',
    'p abandonLanding',
    'closeCampaign',
    'verifyCampaign',
  ]);
});

test('continuing as new leaves its plans running', async () => {
  const script = { openPlans: () => ({ plans: ['p'], nextOpeningIn: 10 }) };
  const { called, callsOf, handle } = await started(['p'], script, 'limit.historyCount.suggestContinueAsNew=30');
  await called('takeInFindings', 3);
  expect((await handle('remediation/p').describe()).status.name).toBe('RUNNING');
  expect(callsOf('p').filter((name) => name === 'resumePlan')).toHaveLength(1);
});

test('starts a plan again whose workflow was terminated', async () => {
  const { called, handle } = await started(['p']);
  await called('p runBuiltInChecks');
  await handle('remediation/p').terminate();
  await called('p runBuiltInChecks', 2);
  expect((await handle('remediation/p').describe()).status.name).toBe('RUNNING');
});

test('a close that keeps failing is retried with backoff, in the same run', async () => {
  const { called, calls, handle } = await started([], { closeCampaign: inTurn(passingFault()) });
  await called('closeCampaign', 5);
  const backoff = await until(async () => {
    const { raw } = await handle('campaign/c').describe();
    return Number(raw.pendingActivities[0]?.currentRetryInterval?.seconds ?? 0);
  });
  expect(backoff).toBeGreaterThanOrEqual(1);
  expect(calls.filter((call) => call === 'takeInFindings')).toHaveLength(1);
});

test('a close that fails for good parks the campaign, until someone resumes it', async () => {
  const { workflows, called, calls, handle } = await started([], { closeCampaign: inTurn(lastingFailure(), 'done') });
  await called('parkCampaign');
  expect(calls.filter((call) => call === 'closeCampaign')).toHaveLength(1);
  await workflows.update(CAMPAIGN, 'revalidate');
  await handle('campaign/c').result();
  expect(calls.slice(-3)).toEqual(['resumeCampaign', 'closeCampaign', 'verifyCampaign']);
});

test('waits for its pace on a named timer, and passes a pause on', async () => {
  const pauses = [];
  const openPlans = ({ paused }) => {
    pauses.push(paused);
    return { plans: [], nextOpeningIn: 3_600_000 };
  };
  const { handle, timersOf, called } = await started([], { openPlans });
  await until(async () => (await timersOf('campaign/c')).includes('Open the next plan'));
  await handle('campaign/c').signal('pause');
  await called('openPlans', 2);
  expect(pauses).toEqual([undefined, true]);
});
