import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { afterAll, afterEach, describe, expect, test } from 'vitest';
import { runningEngine, stopEngine } from '../../src/engine/launcher.ts';
import { approve, status, stop, wait } from '../../src/index.ts';
import { arm, INJECTING } from '../faults/arming.ts';
import { isAlive, Repo, temporaryFolder, until } from '../support/repo.ts';
import { eslintReport } from '../support/reports.ts';
import { clientOf } from '../support/temporal.ts';

const FILES = { 'a.txt': 'old a\n', 'b.txt': 'old b\n', 'sub/c.txt': 'old c\n' };
const home = temporaryFolder();
afterEach(() => fs.rmSync(path.join(home, 'fault.json'), { force: true }));
afterAll(() => stopEngine(home));

async function planned(...flags) {
  const repo = new Repo(FILES, { home, env: INJECTING });
  const token = await repo.plan(
    eslintReport(
      repo,
      Object.keys(FILES).map((file) => [file, 'old', 'new']),
    ),
    ...flags,
  );
  return { repo, token, before: repo.snapshot() };
}

/** A landing that has written its files, with a gate that runs until the file `../go` exists. */
async function inGate() {
  const set = await planned(
    '--gate',
    'echo $$ > ../gate.new; mv ../gate.new ../gate; until test -e ../go; do sleep 0.05; done',
  );
  const command = set.repo.start(['approve', set.token]);
  await until(() => fs.existsSync(set.repo.path('../gate')));
  return { ...set, command, gate: Number(set.repo.read('../gate')) };
}

describe('a write that fails', () => {
  test.each([
    ['a folder is read-only', { step: 'stage', nth: 3, code: 'EACCES' }, 'sub/c.txt (EACCES'],
    ['the second rename fails', { step: 'rename', nth: 2, code: 'EIO' }, 'b.txt (EIO'],
  ])('leaves the tree as it was when %s, and can be approved again', async (_case, fault, cause) => {
    const { repo, token, before } = await planned();
    const { disarm } = arm(home, fault);
    const failed = await approve(repo.project, token);
    expect(failed).toMatchObject({ result: 'incomplete', plans: [token], problems: [expect.stringContaining(cause)] });
    expect(repo.snapshot()).toEqual(before);
    disarm();
    expect((await approve(repo.project, token)).outcomes).toEqual({ applied: 3 });
  });

  test.each([
    ['in the second file', { step: 'half-written', nth: 2 }],
    ['only at the sync', { step: 'flush' }],
  ])('waits with the tree as it was when the disk is full %s, and lands once there is room', async (_case, moment) => {
    const { repo, token, before } = await planned();
    const { disarm } = arm(home, { ...moment, code: 'ENOSPC', lasting: true });
    const held = await approve(repo.project, token);
    expect(held).toMatchObject({ result: 'incomplete', problems: [expect.stringMatching(/keeps trying: .*ENOSPC/)] });
    expect(repo.snapshot()).toEqual(before);
    disarm();
    expect(await wait(repo.project)).toMatchObject({ outcomes: { applied: 3 }, problems: [] });
  });

  test('a rollback that fails restores what it can, and names the saved originals of the rest', async () => {
    const { repo, token, before } = await planned('--gate', 'false');
    arm(home, { step: 'restore', nth: 3, code: 'EIO', lasting: true });
    const { status: exit, stdout } = await repo.remedy('approve', token);
    const saved = /rollback failed for sub\/c\.txt: EIO.* saved as (\S+)/.exec(stdout)[1];
    expect(exit).toBe(1);
    expect(fs.readFileSync(saved, 'utf8')).toBe('old c\n');
    expect(repo.snapshot()).toEqual({ ...before, 'sub/c.txt': before['sub/c.txt'].replace('old', 'new') });
  });
});

describe('a person who saves a file', () => {
  test.each([
    ['while it is staged', { step: 'flush' }, false],
    ['after another file was renamed', { step: 'after-rename' }, false],
    ['in place, between its last comparison and its rename', { step: 'rename', nth: 2 }, false],
    ['by renaming, after its last comparison', { step: 'verify', nth: 2 }, true],
  ])('%s keeps their edit, and nothing lands', async (_case, moment, byRename) => {
    const { repo, token, before } = await planned();
    arm(home, { ...moment, save: { file: repo.path('b.txt'), text: 'mine!\n', byRename } });
    const result = await approve(repo.project, token);
    expect(result.problems[0]).toContain('b.txt (someone else changed it');
    expect(result.outcomes).toEqual({ ready: 2, stale: 1 });
    expect(repo.snapshot()).toEqual({ ...before, 'b.txt': '100644 mine!\n' });
  });

  test.each([
    ['before it is staged', { step: 'stage' }],
    ['before its rename', { step: 'after-rename' }],
  ])('with the very same fix %s keeps it, though the gate would fail', async (_case, moment) => {
    const { repo, token, before } = await planned('--gate', 'false');
    arm(home, { ...moment, save: { file: repo.path('b.txt'), text: 'new b\n' } });
    expect((await approve(repo.project, token)).problems[0]).toContain('b.txt (someone else changed it');
    expect(repo.snapshot()).toEqual({ ...before, 'b.txt': '100644 new b\n' });
  });

  test('during a gate that passes keeps their edit, and nothing counts as landed', async () => {
    const { repo, command, before } = await inGate();
    repo.write({ 'b.txt': 'new b\nmine\n', '../go': '' });
    const { status: exit, stdout } = await command.done;
    expect([exit, status(repo.project).outcomes.applied]).toEqual([1, undefined]);
    expect(stdout).toMatch(/rollback failed for b\.txt.*saved as/);
    expect(repo.snapshot()).toEqual({ ...before, 'b.txt': '100644 new b\nmine\n' });
  });

  test('or switches branch during a gate gets that branch whole', async () => {
    const { repo, command } = await inGate();
    repo.git('stash', '-q');
    repo.git('switch', '-qc', 'other');
    repo.write({ 'a.txt': 'other branch\n' });
    repo.commit();
    repo.write({ '../go': '' });
    expect((await command.done).status).toBe(1);
    expect(repo.git('status', '--porcelain')).toBe('');
  });
});

describe('a gate', () => {
  test.runIf(process.platform === 'linux')('cannot see or fill the room that its rollback needs', async () => {
    const { repo, command, before } = await inGate();
    const folder = `/proc/${(await runningEngine(home)).pid}/fd`;
    const heldSizes = () =>
      execFileSync('find', [folder, '-ignore_readdir_race', '-lname', `${repo.root}/*(deleted)`], { encoding: 'utf8' })
        .split('\n')
        .filter(Boolean)
        .map((descriptor) => fs.statSync(descriptor).size);
    expect(heldSizes()[0]).toBeGreaterThan(3 * 4096);
    expect(Object.keys(repo.snapshot())).toEqual(Object.keys(before));
    repo.write({ '../go': '' });
    await command.done;
    expect(heldSizes()).toEqual([]);
  });

  test('that floods its output, and leaves a process behind, is cut to an excerpt and cleaned up', async () => {
    const { repo, token } = await planned(
      '--gate',
      'sleep 600 & echo $! > ../left; yes | head -c 200000000; echo the end; false',
    );
    const { problems } = await approve(repo.project, token);
    expect(problems.join()).toMatch(/the end/);
    expect(problems.join().length).toBeLessThan(200_000);
    await until(() => !isAlive(Number(repo.read('../left'))));
  });

  test('is killed, and the files restored, when Ctrl-C is pressed twice', async () => {
    const { repo, command, before, gate } = await inGate();
    const heard = new Promise((resolve) =>
      command.child.stderr.on('data', (chunk) => `${chunk}`.includes('Cancelling') && resolve()),
    );
    command.child.kill('SIGINT');
    await heard;
    command.child.kill('SIGINT');
    await until(() => status(repo.project).state === 'cancelled');
    expect(repo.snapshot()).toEqual(before);
    expect(isAlive(gate)).toBe(false);
  });

  test('that was cut short by `stop` runs again at the next command', async () => {
    const { repo, command, gate } = await inGate();
    command.child.kill('SIGKILL');
    await stop(repo.project);
    await until(() => !isAlive(gate));
    expect((await repo.remedy('status', '--json')).json.openJournal).toMatchObject({ step: 'written' });
    repo.write({ '../go': '' });
    expect(await wait(repo.project)).toMatchObject({ state: 'done', outcomes: { applied: 3 } });
  });
});

const terminate = (kind) => async (repo, campaign) =>
  (await clientOf(repo)).client.workflow.getHandle(`${kind}/${campaign}`).terminate();

test("a landing goes on when its campaign's workflow is terminated", async () => {
  const { repo, command } = await inGate();
  command.child.kill('SIGKILL');
  await terminate('campaign')(repo, status(repo.project).campaign);
  repo.write({ '../go': '' });
  expect(await wait(repo.project)).toMatchObject({ state: 'done', outcomes: { applied: 3 } });
});

describe('an open journal is rolled back, and the plan waits again,', () => {
  const loseDatabase = async (repo) => {
    const { pid, serverPid } = await runningEngine(home);
    process.kill(pid, 'SIGKILL');
    await until(() => !isAlive(serverPid));
    for (const file of fs.readdirSync(repo.home)) if (file.startsWith('temporal.db')) fs.rmSync(path.join(home, file));
  };

  test.each([
    ["when the plan's workflow is terminated", terminate('remediation')],

    ["when Temporal's database is lost", loseDatabase],
  ])('%s', async (_case, mishap) => {
    const { repo, token, command, before, gate } = await inGate();
    command.child.kill('SIGKILL');
    await mishap(repo, status(repo.project).campaign);
    expect(await wait(repo.project)).toMatchObject({
      state: 'waiting',
      plans: [token],
      problems: [expect.stringContaining('interrupted')],
    });
    expect(repo.snapshot()).toEqual(before);
    await until(() => !isAlive(gate));
    repo.write({ '../go': '' });
    expect((await approve(repo.project, token)).result).toBe('landed');
  });
});
