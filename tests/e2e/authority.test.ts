import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { currentKey } from '../../src/app/api/commands/setup.ts';
import { approve, history, list, status, wait } from '../../src/index.ts';
import { ownHome, Repo, temporaryFolder, until } from '../support/repo.ts';
import { eslintReport } from '../support/reports.ts';
import { approvalOf, clientOf, signalTo, workflowOf } from '../support/temporal.ts';

const FILES = { 'a.txt': 'one\ntwo\n' };
const FIXES = [
  ['a.txt', 'one', 'one!', { rule: 'first' }],
  ['a.txt', 'two', 'two!', { rule: 'second' }],
];
const RECORDING_GATE = 'echo ran >> ../gate-runs';

const refusalsOf = (repo, token) =>
  repo.project.ledger.events
    .after(token.split('@')[0])
    .flatMap(({ type, summary }) => (type === 'decision-refused' ? [summary] : []));

async function planned(options, ...flags) {
  const repo = new Repo(FILES, options);
  const token = await repo.plan(eslintReport(repo, FIXES), '--gate', RECORDING_GATE, ...flags);
  const expectUntouched = () =>
    expect([repo.read('a.txt'), fs.existsSync(repo.path('../gate-runs'))]).toEqual([FILES['a.txt'], false]);
  return { repo, token, expectUntouched, ...(await clientOf(repo)) };
}

/** Another person with their own key, who sees the same plans. */
function colleague(repo, email) {
  const gitIdentity = new Repo();
  gitIdentity.git('config', 'user.email', email);
  const signer = { home: temporaryFolder(), root: gitIdentity.root, env: repo.env };
  return { line: currentKey(signer).allowedSigner, project: Object.assign(Object.create(repo.project), signer) };
}

describe('a signal', () => {
  test('is refused, and shown in the history, unless it is a listed key that signed this very plan', async () => {
    const { repo, token, client, expectUntouched } = await planned();
    const other = await repo.plan(eslintReport(repo, FIXES));
    const good = approvalOf(repo, token, { rules: ['first'] });
    const cases = [
      ['not signed', JSON.parse(good.statement)],
      ['not signed', { statement: good.statement, signature: 'x'.repeat(600_000) }],
      ['not a decision', { statement: 'approve', signature: good.signature }],
      [
        'signature is not valid',
        { ...good, statement: good.statement.replace(/"selection":"[^"]*"/, '"selection":"ready"') },
      ],
      ['signature is not valid', { ...good, signature: approvalOf(repo, other).signature }],
      ['key is not listed', approvalOf(colleague(repo, 'test@example.invalid'), token)],
      ['another plan', approvalOf(repo, other)],
      ['another repository', approvalOf(repo, token, {}, { repository: 'git:other' })],
      ['out of date', approvalOf(repo, token, {}, { planDigest: 'f'.repeat(64) })],
      ['selection cannot be read', approvalOf(repo, token, {}, { selection: '!' })],
    ];
    for (const [, signal] of cases) await signalTo(client, token, signal);
    await wait(repo.project, token);

    // What is not even an envelope is recorded once.
    expect(refusalsOf(repo, token)).toEqual(cases.slice(1).map(([cause]) => expect.stringContaining(cause)));
    expect((await repo.remedy('history', token)).stdout).toContain('A decision was refused: it is not signed');
    expectUntouched();
    await signalTo(client, token, good);
    await until(() => status(repo.project, token).outcomes.applied);
    expect(repo.read('a.txt')).toBe('one!\ntwo\n');
  });

  test('among a flood of forged ones still lands', async () => {
    const { repo, token, client } = await planned();
    const forge = async (lane) => {
      for (let count = 0; count < 60; count++)
        await signalTo(client, token, {
          statement: `${lane} ${count}`.padEnd(count % 20 ? 0 : 300_000),
          signature: 'x',
        });
    };
    await Promise.all([1, 2, 3, 4, 5].map(forge));
    expect(await approve(repo.project, token)).toMatchObject({ result: 'landed', state: 'done' });
    expect(refusalsOf(repo, token)).toHaveLength(300);
    expect((await history(repo.project, token)).map(({ summary }) => summary)).toContainEqual(
      expect.stringContaining('Activity swapFiles completed'),
    );
  });
});

describe('whoever reaches the server', () => {
  test('cannot get anything done by starting a workflow', async () => {
    const { repo, token, client, taskQueue, expectUntouched } = await planned();
    const { campaign } = status(repo.project);
    const folder = temporaryFolder();
    const wishes = {
      campaign,
      plan: campaign,
      root: folder,
      gates: [`touch ${folder}/ran`],
      signals: [approvalOf(repo, token)],
    };
    const starts = [
      ['remediation', 'by-hand', wishes],
      ['campaign', 'by-hand-too', wishes],
      ['campaign', `campaign/${folder}`, { ...wishes, campaign: folder }],
    ];
    for (const [type, workflowId, input] of starts) {
      await expect(
        client.workflow.execute(type, {
          workflowId: `${workflowId}${workflowId.includes('/') ? '' : campaign}`,
          taskQueue,
          args: [input],
        }),
      ).rejects.toThrow();
    }
    expectUntouched();
    expect(fs.readdirSync(folder)).toEqual([]);
    expect(status(repo.project)).toMatchObject({ state: 'waiting', plans: [token] });
  });

  test('cannot pass a gate by completing its activity', async () => {
    const repo = new Repo(FILES);
    const token = await repo.plan(eslintReport(repo, FIXES), '--gate', 'touch ../started; sleep 600');
    const { client } = await clientOf(repo);
    const approving = approve(repo.project, token);
    await until(() => fs.existsSync(repo.path('../started')));
    const { workflowId, raw } = await workflowOf(client, token).describe();
    await client.activity.complete({ workflowId, activityId: raw.pendingActivities[0].activityId }, true);
    expect(await approving).toMatchObject({ result: 'incomplete', outcomes: { ready: 2 } });
    expect(repo.read('a.txt')).toBe(FILES['a.txt']);
  });

  test('cannot use an approval again by resetting the workflow to just after it', async () => {
    const { repo, token, client, expectUntouched } = await planned();
    await approve(repo.project, token, { rules: ['first'] });
    repo.git('checkout', '.');
    fs.rmSync(repo.path('../gate-runs'));
    const handle = workflowOf(client, token);
    const { events } = await handle.fetchHistory();
    const staging = events.find(
      (event) => event.activityTaskScheduledEventAttributes?.activityType.name === 'stageFiles',
    );
    await client.workflowService.resetWorkflowExecution({
      namespace: 'default',
      workflowExecution: { workflowId: handle.workflowId, runId: (await handle.describe()).runId },
      workflowTaskFinishEventId: staging.activityTaskScheduledEventAttributes.workflowTaskCompletedEventId,
      requestId: handle.workflowId,
    });
    await until(async () => (await history(repo.project)).some(({ summary }) => summary.includes('stageFiles failed')));
    await wait(repo.project);
    expectUntouched();
  });
});

describe('a team', () => {
  async function team(quorum) {
    const repo = new Repo(FILES);
    const [second, third] = ['second@example.invalid', 'third@example.invalid'].map((email) => colleague(repo, email));
    const signers = `${currentKey(repo.project).allowedSigner}\n${second.line}\n`;
    repo.write({
      'team/signers': signers,
      'remedy.config.json': JSON.stringify({ approvers: 'team/signers', quorum }),
    });
    const token = await repo.plan(
      eslintReport(repo, [...FIXES, ['team/signers', 'second@', 'third@', { rule: 'intrusion' }]]),
    );
    return { repo, token, second, third, signers, ...(await clientOf(repo)) };
  }

  test('lands only what a quorum of listed people approved, and no plan can edit the list', async () => {
    const { repo, token, second, third, client } = await team(2);
    expect(list(repo.project, { rules: ['intrusion'] })).toMatchObject([
      { outcome: 'refused', reason: expect.stringContaining('own settings') },
    ]);
    expect((await repo.remedy('approve', token)).status).toBe(3);
    expect((await approve(repo.project, token)).result).toBe('counted');
    await signalTo(client, token, approvalOf(third, token));
    await until(() => refusalsOf(repo, token).length);
    expect(repo.read('a.txt')).toBe(FILES['a.txt']);
    await signalTo(client, token, approvalOf(second, token, { rules: ['second'] }));
    await until(() => status(repo.project).outcomes.applied);
    expect(repo.read('a.txt')).toBe('one\ntwo!\n');
  });

  test('a change to the list voids the token', async () => {
    const { repo, token, third, signers } = await team(1);
    repo.write({ 'team/signers': `${signers}${third.line}\n` });
    expect((await approve(repo.project, token)).problems.join()).toContain('The settings changed (approvers)');
    expect(repo.read('a.txt')).toBe(FILES['a.txt']);
  });
});

test('after switching to a key with a passphrase, nothing is approved without it', async () => {
  const { repo, token, client, expectUntouched } = await planned({
    home: ownHome(),
    env: { SSH_ASKPASS_REQUIRE: 'force', SSH_ASKPASS: '/bin/false' },
  });
  const [key, cachedCopy, askpass] = ['key', 'spare', 'askpass'].map((name) => path.join(repo.outside, name));
  for (const [file, passphrase] of [
    [key, 'open sesame'],
    [cachedCopy, ''],
  ])
    execFileSync('ssh-keygen', ['-q', '-t', 'ed25519', '-a', '1', '-N', passphrase, '-f', file]);
  fs.writeFileSync(askpass, '#!/bin/sh\necho open sesame\n', { mode: 0o755 });
  const asPerson = (...args) => repo.start(args, { env: { SSH_ASKPASS: askpass } }).done;
  const generated = (await repo.remedy('key', '--json')).json;
  const signedEarlier = approvalOf(repo, token);

  const chosen = (await asPerson('key', key, '--json')).json;
  expect([generated.protected, chosen.protected, fs.existsSync(generated.file)]).toEqual([false, true, false]);
  repo.write({
    signers: `${generated.allowedSigner}\n${chosen.allowedSigner}\n`,
    'remedy.config.json': '{ "approvers": "signers" }',
  });
  await signalTo(client, token, signedEarlier);
  const [next] = (await wait(repo.project)).plans;
  expect(refusalsOf(repo, token)).toEqual([expect.stringContaining('key is not listed')]);
  for (const args of [
    ['approve', next],
    ['key', cachedCopy],
  ]) {
    expect(await repo.remedy(...args)).toMatchObject({ status: 2, stderr: expect.stringContaining('Cannot sign') });
  }
  expectUntouched();
  expect((await asPerson('approve', next)).status).toBe(0);
});
