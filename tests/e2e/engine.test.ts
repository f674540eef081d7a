import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { sha256 } from '../../src/core/hash.ts';
import { runningEngine } from '../../src/engine/launcher.ts';
import { ensureServerBinary } from '../../src/engine/server-binary.ts';
import { approve, history, list, stop } from '../../src/index.ts';
import { BIN, isAlive, ownHome, Repo, temporaryFolder, until } from '../support/repo.ts';
import { eslintReport } from '../support/reports.ts';
import { clientOf } from '../support/temporal.ts';

const FILES = { 'a.js': 'var secretSourceText;\n' };
const planIn = (repo, ...flags) => repo.plan(eslintReport(repo, [['a.js', 'var', 'let']]), ...flags);

describe('the embedded engine', () => {
  test('stopping it between run and approve changes nothing, and reading does not start it', async () => {
    const repo = new Repo(FILES, { home: ownHome() });
    const token = await planIn(repo);
    const { pid, serverPid } = await runningEngine(repo.home);
    expect((await repo.remedy('stop')).stdout).toContain('stopped');
    await until(() => !isAlive(pid) && !isAlive(serverPid));

    expect((await repo.remedy('status', '--json')).json.plans).toEqual([token]);
    expect((await repo.remedy('diff', token)).stdout).toContain('+let');
    expect(await runningEngine(repo.home)).toBeUndefined();
    expect((await repo.remedy('approve', token)).status).toBe(0);
    expect(repo.read('a.js')).toBe('let secretSourceText;\n');
    expect(fs.statSync(repo.home).mode & 0o777).toBe(0o700);
  });

  test('commands that start at once share one engine, which exits when idle', async () => {
    const home = path.join(ownHome(), 'a-folder-name-long-enough'.repeat(4));
    const repos = [1, 2, 3].map(() => new Repo(FILES, { home, env: { REMEDY_IDLE_SECONDS: '5' } }));
    onTestFinished(() => stop(repos[0].project));
    const tokens = await Promise.all(repos.map((repo) => planIn(repo)));
    expect(new Set(tokens).size).toBe(3);
    expect(fs.readFileSync(path.join(home, 'engine.log'), 'utf8').match(/Serving/g)).toHaveLength(1);
    const { pid, serverPid } = await runningEngine(home);
    await until(() => !isAlive(pid) && !isAlive(serverPid));
    expect((await approve(repos[1].project, tokens[1])).result).toBe('landed');
  });

  test("it forgets a shell's environment when the campaign has ended", async () => {
    const repo = new Repo(FILES, { home: ownHome() });
    const held = async () => (await runningEngine(repo.home)).environments;
    const token = await planIn(repo);
    expect(await held()).toBe(1);
    await repo.remedy('approve', token);
    await until(async () => (await held()) === 0);
    await repo.remedy('cancel');
    expect(await held()).toBe(0);
  });

  test('an older Node gets one line', async () => {
    const pretend = `--import=data:text/javascript,Object.defineProperty(process.versions,'node',{value:'24.1.0'})`;
    const { status, stderr } = spawnSync(process.execPath, [pretend, BIN, 'status'], { encoding: 'utf8' });
    expect([status, stderr]).toEqual([1, expect.stringMatching(/^remedy: Node 26 or later is needed, .*\n$/)]);
  });

  test('serve takes over from it, and doctor says what is wrong', async () => {
    const repo = new Repo(FILES, { home: ownHome() });
    const token = await planIn(repo);
    const serving = repo.start(['serve']);
    onTestFinished(() => serving.child.kill());
    await until(async () => (await runningEngine(repo.home))?.pid === serving.child.pid);
    expect((await repo.remedy('doctor', '--json')).json.filter(({ ok }) => !ok)).toEqual([]);
    expect((await approve(repo.project, token)).result).toBe('landed');
    serving.child.kill('SIGINT');
    expect((await serving.done).status).toBe(0);

    const broken = await repo.start(['doctor'], { env: { REMEDY_TEMPORAL_BIN: '/no/such/program' } }).done;
    expect(broken.status).toBe(1);
    expect(broken.stdout).toMatch(/FAIL +engine +REMEDY_TEMPORAL_BIN names/);
  });

  test("with no other source, the server is installed from Temporal's archive, if that has the right digest", async () => {
    const folder = temporaryFolder();
    fs.writeFileSync(path.join(folder, 'temporal'), '#!/bin/sh\necho server\n', { mode: 0o755 });
    const archive = execFileSync('tar', ['-czf', '-', '-C', folder, 'temporal']);
    const server = http.createServer((request, response) =>
      response.writeHead(/^\/good\/temporal_cli_[\d.]+_\w+\.tar\.gz$/.test(request.url) ? 200 : 404).end(archive),
    );
    await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
    onTestFinished(() => server.close());
    const cached = path.join(folder, 'cache', 'temporal');
    const install = (route, digest = sha256(archive)) => {
      const digests = { linux_amd64: digest, linux_arm64: digest, darwin_amd64: digest, darwin_arm64: digest };
      const release = { url: `http://127.0.0.1:${server.address().port}/${route}`, sha256: digests };
      return ensureServerBinary({ PATH: '/nowhere' }, () => {}, { cached, release });
    };
    await expect(install('good', sha256('other'))).rejects.toThrow('does not have the expected SHA-256');
    expect(fs.existsSync(cached)).toBe(false);

    await expect(install('bad')).rejects.toThrow(/answered 404.*REMEDY_TEMPORAL_BIN/);
    expect(execFileSync(await install('good'), { encoding: 'utf8' })).toBe('server\n');
    expect(fs.readdirSync(path.dirname(cached))).toEqual(['temporal']);
  });
});

test("history joins Temporal's events to the ledger's, and Temporal holds no source, command or environment", async () => {
  const repo = new Repo(FILES, { env: { SHELL_SECRET: 'secretVariable' } });
  const token = await planIn(repo, '--gate', 'echo secretCommand $SHELL_SECRET');
  const { campaign } = await approve(repo.project, token);

  const events = await history(repo.project, token);
  const activities = events
    .filter(({ type }) => type === 'activity-completed')
    .map(({ summary }) => summary.split(' ')[1]);
  expect(activities.join(' ')).toMatch(
    /validateEvidence checkRegions runBuiltInChecks recordDecisions takeLease validateEvidence checkRegions runCommandChecks stageFiles swapFiles runGates concludeLanding/,
  );
  expect(events.map(({ type }) => type).join(' ')).toMatch(
    /offered.* signal approved .*written .*gate-passed .*applied/,
  );
  const own = await history(repo.project, list(repo.project)[0].remediationId);
  expect(own.filter(({ status }) => status).map(({ status }) => status)).toEqual(['in-review', 'merged']);
  expect((await repo.remedy('history')).stdout).toContain(`Workflow remediation/${campaign}  ${events[0].url}`);
  expect((await until(() => fetch(events[0].url).catch(() => undefined))).status).toBe(200);

  const { client } = await clientOf(repo);
  const found = await until(async () => {
    const workflows = [];
    for await (const { workflowId } of client.workflow.list({ query: `RemedyCampaign = '${campaign}'` }))
      workflows.push(workflowId);
    return workflows.length >= 2 && workflows;
  });
  for (const workflowId of found) {
    const stored = JSON.stringify(await client.workflow.getHandle(workflowId).fetchHistory());
    const payloads = [...stored.matchAll(/"data":"([^"]*)"/g)]
      .map(([, data]) => Buffer.from(data, 'base64').toString())
      .join();
    expect(payloads).toContain(campaign);
    expect(payloads + stored).not.toMatch(/secretSourceText|secretCommand|secretVariable|a\.js/);
  }
});

test('npm start lands the example', () => {
  const { status, stdout } = spawnSync(process.execPath, [path.resolve(BIN, '../../../../../examples/demo.mjs')], {
    encoding: 'utf8',
  });
  expect(stdout).toMatch(/\$ remedy approve \S+@\w+[\s\S]*is done: 8 applied, 1 unsafe/);
  expect(status).toBe(0);
});
