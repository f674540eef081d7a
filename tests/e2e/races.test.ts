import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { approve, history, list, reject, status, stop, wait } from '../../src/index.ts';
import { converge } from '../../src/platform/files/converge.ts';
import { rollBack } from '../../src/remediation/apply/rollback.ts';
import { beginAttempt, stageTrial, swapTrial } from '../../src/remediation/apply/writes.ts';
import { ownHome, Repo, until } from '../support/repo.ts';
import { eslintReport } from '../support/reports.ts';
import { approvalOf, clientOf, signalTo, startCluster } from '../support/temporal.ts';

const FILES = { 'a.txt': 'one\ntwo\n' };
const ONE = ['a.txt', 'one', 'one!', { rule: 'first' }];
const TWO = ['a.txt', 'two', 'two!', { rule: 'second' }];
const HELD_GATE = 'touch ../gate; until test -e ../go; do sleep 0.05; done';
const gateStarted = (repo) => until(() => fs.existsSync(repo.path('../gate')));

describe('two campaigns on one file', () => {
  test('approved at once, take turns: the second is shown its moved fix, and both land', async () => {
    const repo = new Repo(FILES);
    const tokens = [await repo.plan(eslintReport(repo, [ONE])), await repo.plan(eslintReport(repo, [TWO]))];
    const results = await Promise.all(tokens.map((token) => approve(repo.project, token)));
    expect(results.map(({ result }) => result).sort()).toEqual(['landed', 'refused']);
    await approve(repo.project, results.find(({ result }) => result === 'refused').plans[0]);
    expect(repo.read('a.txt')).toBe('one!\ntwo!\n');
  });

  test('never make one insertion twice', async () => {
    const repo = new Repo(FILES);
    const report = eslintReport(repo, [ONE]);
    report[0].messages[0].fix = { range: [3, 3], text: '!' };
    const tokens = [await repo.plan(report), await repo.plan(report)];
    const results = await Promise.all(tokens.map((token) => approve(repo.project, token)));
    expect(results.map(({ outcomes }) => Object.keys(outcomes)[0]).sort()).toEqual(['applied', 'stale']);
    expect(repo.read('a.txt')).toBe('one!\ntwo\n');
  });

  test("one does not take the other's ungated bytes for drift", async () => {
    const repo = new Repo(FILES);
    const failing = await repo.plan(eslintReport(repo, [ONE]), '--gate', `${HELD_GATE}; false`);
    const other = await repo.plan(eslintReport(repo, [['a.txt', 'one', '1']]));
    const first = approve(repo.project, failing);
    await gateStarted(repo);
    const second = approve(repo.project, other);
    await until(() => repo.project.ledger.events.after(other.split('@')[0]).some(({ type }) => type === 'queued'));
    repo.write({ '../go': '' });
    expect([(await first).result, (await second).result]).toEqual(['incomplete', 'landed']);
    expect(repo.read('a.txt')).toBe('1\ntwo\n');
  });
});

test('an attempt that wakes after its retry cannot write', async () => {
  const repo = new Repo(FILES);
  const token = await repo.plan(eslintReport(repo, [ONE]), '--gate', HELD_GATE);
  const approving = approve(repo.project, token);
  await gateStarted(repo);
  const { ledger, home } = repo.project;
  const { id, plan } = ledger.landings.leaseOn(repo.root);
  const step = {
    ledger,
    home,
    plan,
    campaign: repo.project.campaign(),
    env: repo.env,
    signal: new AbortController().signal,
  };
  const sleeper = beginAttempt(step, id, 0, ['written']);
  repo.write({ '../go': '' });
  expect((await approving).result).toBe('landed');

  repo.git('checkout', '.');
  await expect(converge(sleeper.convergence)).rejects.toThrow('A later attempt has taken over');
  await expect(stageTrial(step, id, 0)).rejects.toThrow('does not hold the checkout');
  await expect(swapTrial(step, id, 0)).rejects.toThrow('does not hold the checkout');
  expect(repo.git('status', '--porcelain')).toBe('');
  repo.write({ 'a.txt': 'one!\ntwo\n' });
  await rollBack(step, id, 0);
  expect(repo.read('a.txt')).toBe('one!\ntwo\n');
});

test('after a branch switch the token is refused, and the fix lands only where its text is', async () => {
  const repo = new Repo(FILES);
  const token = await repo.plan(eslintReport(repo, [ONE, TWO]), '--unsafe');
  repo.git('switch', '-qc', 'other');
  repo.write({ 'a.txt': 'zero\nuno\ntwo\n' });
  repo.commit();
  const refused = await approve(repo.project, token);
  expect(refused).toMatchObject({ result: 'refused', outcomes: { ready: 1, stale: 1 } });
  await approve(repo.project, refused.plans[0]);
  expect(repo.read('a.txt')).toBe('zero\nuno\ntwo!\n');
});

async function onCluster(...settings) {
  const { client, address } = await startCluster(...settings);
  const repo = new Repo(FILES, { home: ownHome(), env: { TEMPORAL_ADDRESS: address } });
  return { repo, client, token: await repo.plan(eslintReport(repo, [ONE, TWO])) };
}

describe('signals', () => {
  test('that repeat, or come late, land a fix once and are shown as refused', async () => {
    const repo = new Repo(FILES);
    const token = await repo.plan(eslintReport(repo, [ONE, TWO]), '--gate', HELD_GATE);
    const { client } = await clientOf(repo);
    const [approval, late] = [approvalOf(repo, token, { rules: ['first'] }), approvalOf(repo, token)];
    await signalTo(client, token, approval);
    await gateStarted(repo);
    for (const signal of [approval, late]) await signalTo(client, token, signal);
    repo.write({ '../go': '' });
    const refusals = await until(async () => {
      const found = (await history(repo.project)).filter(({ type }) => type === 'decision-refused');
      return found.length === 2 && found.map(({ summary }) => summary);
    });
    expect(refusals).toEqual([expect.stringContaining('received before'), expect.stringContaining('out of date')]);
    expect(repo.read('a.txt')).toBe('one!\ntwo\n');
  });

  test('a rejection that arrives while its fix is landing wins', async () => {
    const repo = new Repo(FILES);
    const token = await repo.plan(eslintReport(repo, [ONE, TWO]), '--gate', HELD_GATE);
    const approving = approve(repo.project, token);
    await gateStarted(repo);
    const rejecting = reject(repo.project, { rules: ['first'], reason: 'wrong-fix' });
    repo.write({ '../go': '' });
    expect((await approving).problems.join()).toContain('rejected while it was landing');
    await rejecting;
    expect(list(repo.project).map(({ outcome }) => outcome)).toEqual(['rejected', 'ready']);
    expect(repo.read('a.txt')).toBe(FILES['a.txt']);
  });

  test('none is lost while the workflow continues as new', async () => {
    const { repo, token, client } = await onCluster('limit.historyCount.suggestContinueAsNew=60');
    const refusals = () => repo.project.ledger.events.ofType(status(repo.project).campaign, 'decision-refused');
    for (let count = 0; count < 120; count++)
      await signalTo(client, token, { statement: `forged ${count}`, signature: 'none' });
    await until(() => refusals().length === 120);
    expect((await history(repo.project)).map(({ type }) => type)).toContain('workflow-continued-as-new');
  });

  test('none is lost while no worker runs', async () => {
    const { repo, token, client } = await onCluster();
    await stop(repo.project);
    await signalTo(client, token, approvalOf(repo, token, { rules: ['first'] }));
    expect(repo.read('a.txt')).toBe(FILES['a.txt']);
    expect((await wait(repo.project)).outcomes).toEqual({ applied: 1, ready: 1 });
  });

  test('none is lost with a run that no worker gets through, which the next engine replaces', async () => {
    const { repo, token, client } = await onCluster();
    const { taskQueue } = await clientOf(repo);
    await stop(repo.project);
    await signalTo(client, token, approvalOf(repo, token));
    // A flood can leave such a history. Here its task is failed by hand.
    const service = client.workflowService;
    for (let failed = 0; failed < 5; ) {
      const { taskToken, attempt } = await client.withDeadline(Date.now() + 60_000, () =>
        service.pollWorkflowTaskQueue({ namespace: 'default', taskQueue: { name: taskQueue } }),
      );
      await service.respondWorkflowTaskFailed({ namespace: 'default', taskToken });
      failed = attempt;
    }
    expect(await wait(repo.project)).toMatchObject({ state: 'done', outcomes: { applied: 2 } });
    expect((await history(repo.project)).map(({ type }) => type)).toContain('workflow-restarted');
  });
});
