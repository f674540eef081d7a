import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { verifyHistory } from '../../src/app/api/commands/audit-record.ts';
import { prune } from '../../src/app/api/commands/prune.ts';
import { currentKey } from '../../src/app/api/commands/setup.ts';
import { sealOf } from '../../src/campaigns/audit-record.ts';
import { canonicalJson, sha256 } from '../../src/core/hash.ts';
import { approve, diff, list, reject, undo, wait } from '../../src/index.ts';
import { sign } from '../../src/platform/identity/ssh.ts';
import { ownHome, Repo, temporaryFolder } from '../support/repo.ts';
import { eslintReport } from '../support/reports.ts';

const FILES = { 'a.txt': 'one\ntwo\nthree\n', 'b.txt': 'shared\n' };
const fix = (word, file = 'a.txt') => [file, word, word.toUpperCase(), { rule: word }];

test('an exported audit record is verified offline, and any change to it is found', async () => {
  const repo = new Repo(FILES);
  await repo.plan(eslintReport(repo, [fix('one'), fix('two'), fix('three')]));
  const { plans } = await reject(repo.project, { rules: ['three'], reason: 'out-of-scope' });
  await approve(repo.project, plans[0], { rules: ['one'] });
  const file = path.join(repo.outside, 'audit.json');
  expect((await repo.remedy('history', '--export', file)).status).toBe(0);

  const home = path.join(temporaryFolder(), 'never-made');
  const verified = await new Repo({}, { git: false, home }).remedy('history', '--verify', file);
  expect(verified.stdout).toMatch(
    /1 fix of \S+ landed in 1 file exactly as approved by test@example.invalid \(SHA256:/,
  );
  expect(verified.stdout).toContain('signed a rejection');
  expect([verified.status, fs.existsSync(home)]).toEqual([0, false]);

  const key = currentKey(repo.project);
  const stranger = currentKey({ home: temporaryFolder(), root: repo.root });
  expect(verifyHistory(file, { approvers: repo.report(key.allowedSigner) }).valid).toBe(true);
  expect(verifyHistory(file, { approvers: repo.report(stranger.allowedSigner) }).faults).toHaveLength(3);

  expect(verifyHistory(repo.report(canonicalJson(JSON.parse(fs.readFileSync(file, 'utf8'))))).faults).toEqual([]);

  const faultsAfter = (change, sealAgain = true) => {
    const exported = JSON.parse(fs.readFileSync(file, 'utf8'));
    change(exported.record);
    if (sealAgain) exported.signature = sign(key.file, sealOf(exported.record, key.identity), repo.env).signature;
    return verifyHistory(repo.report(exported)).faults.join();
  };
  const otherBytes = (record) => {
    const [trial] = record.landings[0].trials;
    const journal = Buffer.from(record.blobs[trial.journal], 'base64')
      .toString()
      .replace(sha256('ONE\ntwo\nthree\n'), sha256('other'));
    trial.journal = sha256(journal);
    record.blobs[trial.journal] = Buffer.from(journal).toString('base64');
  };
  expect(faultsAfter(({ events }) => events.pop(), false)).toContain('changed after its export');
  // Not even the exporter can make the record say more than the approvers signed.
  expect(faultsAfter(({ approvals }) => approvals.pop())).toContain('not approved');
  expect(faultsAfter(({ landings }) => Object.assign(landings[0].trials[0], { selection: 'ready' }))).toContain(
    'not approved',
  );
  expect(faultsAfter(({ blobs }) => Object.assign(blobs, { [sha256(FILES['a.txt'])]: 'eA==' }))).toContain(
    'does not have that digest',
  );
  expect(faultsAfter(otherBytes)).toContain('not those that were approved');
  expect((await repo.remedy('history', '--verify', repo.report('{}'))).status).toBe(2);
});

test("pruning deletes an ended campaign's saved files, and none that a live one needs", async () => {
  const repo = new Repo(FILES, { home: ownHome() });
  const old = await repo.plan(eslintReport(repo, [fix('one'), fix('shared', 'b.txt')]));
  const live = await repo.plan(eslintReport(repo, [fix('shared', 'b.txt')]));
  await approve(repo.project, old);
  expect(prune(repo.project).campaigns).toEqual([]);

  expect((await repo.remedy('prune', '--older-than', '0', '--json')).json).toMatchObject({
    campaigns: [old.split('@')[0]],
    files: 3,
  });
  expect(repo.project.ledger.blobs.find(sha256(FILES['a.txt']))).toBeUndefined();
  expect((await repo.remedy('diff', old)).stderr).toContain('`remedy prune` deleted them');
  expect(list(repo.project, { campaign: old }).map(({ outcome }) => outcome)).toEqual(['applied', 'applied']);
  repo.git('checkout', '.');
  expect(diff(repo.project, live)).toContain('-shared');
  expect((await approve(repo.project, live)).result).toBe('landed');
});

test('pruning keeps a record of another campaign that has the very bytes of a pruned file', async () => {
  const home = ownHome();
  // A plan whose fixes have all landed stores `[]` as its list of fixes.
  const old = new Repo({ 'list.txt': '[]' }, { home });
  await approve(old.project, await old.plan(eslintReport(old, [['list.txt', '[]', '[1]']])));
  const live = new Repo(FILES, { home });
  const first = await live.plan(eslintReport(live, [fix('one'), fix('shared', 'b.txt')]), '--split', 'rule');
  await approve(live.project, first);
  await wait(old.project);
  expect(prune(old.project, 0)).toMatchObject({ files: 1 });
  const file = path.join(live.outside, 'audit.json');
  expect((await live.remedy('history', '--export', file)).status).toBe(0);
  expect(verifyHistory(file).faults).toEqual([]);
});

test('pruning keeps what the undo of a live campaign must follow', async () => {
  const repo = new Repo(FILES, { home: ownHome() });
  const live = await repo.plan(eslintReport(repo, [fix('one'), fix('shared', 'b.txt')]));
  await approve(repo.project, live, { rules: ['one'] });
  for (const word of ['two', 'three']) await approve(repo.project, await repo.plan(eslintReport(repo, [fix(word)])));
  await wait(repo.project);
  expect(prune(repo.project, 0).campaigns).toHaveLength(2);
  expect((await undo(repo.project, { campaign: live })).result).toBe('landed');
  expect(repo.read('a.txt')).toBe('one\nTWO\nTHREE\n');
});
