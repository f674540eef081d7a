import { expect, test } from 'vitest';
import { until } from '../support/repo.ts';
import { inTurn, lastingFailure, scripted } from '../support/workflows.ts';

const PLAN = { campaign: 'c', plan: 'p' };
const ENDED = { state: 'ended' };
const UNOPENED = { state: 'unopened', buildKey: 'key' };
const open = (facts) => ({ state: 'open', isOwn: true, buildKey: 'key', openedAt: Date.now(), ...facts });

async function reviewed(script) {
  const harness = await scripted({ resumePlan: () => ({ state: 'in-review' }), ...script });
  await harness.workflows.start(PLAN);
  const LOOKING = ['resumePlan', 'inspectReview', 'markWaiting'];
  return { ...harness, actions: () => harness.callsOf('p').filter((name) => !LOOKING.includes(name)) };
}

test('builds and publishes a review, and verifies its accepted merge', async () => {
  const inspectReview = inTurn(UNOPENED, { state: 'unpublished' }, { state: 'merged', isAccepted: true }, ENDED);
  const { handle, actions } = await reviewed({ inspectReview });
  await handle('remediation/p').result();
  expect(actions().join(' ')).toBe(
    'takeWorktree validateEvidence checkRegions runBuiltInChecks beginBuild publishReview takeWorktree verifyMerge',
  );
});

test('reminds and then expires, each on a named timer', async () => {
  let facts: object;
  const { handle, actions, timersOf } = await reviewed({
    inspectReview: () => (facts ??= open({ remindAfter: 3000, expireAfter: 5900 })),
    expireReview() {
      facts = ENDED;
    },
  });
  await handle('remediation/p').result();
  expect(actions()).toEqual(['remindReviewers', 'expireReview']);
  expect([...new Set(await timersOf('remediation/p'))]).toEqual(['Remind the reviewers', 'Expire the review']);
});

test.each([
  ['waits while it is paused', open({ isPaused: true, isOutOfDate: true, expireAfter: 1, openedAt: 0 }), []],
  ["leaves someone else's branch alone", open({ isOwn: false, isOutOfDate: true }), ['reportForeignCommit']],
  ['asks for a signature for a merge that nobody approved', { state: 'merged' }, ['reportUnacceptedMerge']],
])('%s', async (_case, facts, expected) => {
  const { timersOf, actions } = await reviewed({ inspectReview: () => facts });
  await until(async () => (await timersOf('remediation/p')).includes('Look at the review again'));
  expect(actions()).toEqual(expected);
});

test.each([
  ['withdraws a review with no fix left', open({ isEmpty: true }), 'withdrawReview'],
  ['leaves such a review to those who have committed to it', open({ isEmpty: true, isOwn: false }), 'leaveToAuthors'],
  ['records that a person has closed it', { state: 'closed' }, 'recordClosed'],
])('%s', async (_case, facts, expected) => {
  const { handle, actions } = await reviewed({ inspectReview: inTurn(facts, ENDED) });
  await handle('remediation/p').result();
  expect(actions()).toEqual([expected]);
});

test('repeats a build that brought no branch only when a person asks', async () => {
  const { workflows, called, actions } = await reviewed({
    inspectReview: () => UNOPENED,
    markWaiting: () => ({ poll: 20 }),
  });
  const builds = () => actions().filter((name) => name === 'beginBuild').length;
  await called('p reportFailedBuild', 3);
  expect(builds()).toBe(1);
  await workflows.update(PLAN, 'revalidate');
  expect(builds()).toBe(2);
});

test('a review whose step fails is tried again at its next poll', async () => {
  const script = { inspectReview: inTurn(lastingFailure(), ENDED), parkPlan: () => ({ poll: 20 }) };
  const { handle, timersOf } = await reviewed(script);
  await handle('remediation/p').result();
  expect(await timersOf('remediation/p')).toEqual(['Try the review again']);
});
