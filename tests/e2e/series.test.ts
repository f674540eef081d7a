import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import http2 from 'node:http2';
import path from 'node:path';
import getPort from 'get-port';
import { expect, onTestFinished, test } from 'vitest';
import { readRepositoryList } from '../../src/campaigns/series/list.ts';
import { clusterOf } from '../../src/engine/connection.ts';
import { runningEngine } from '../../src/engine/launcher.ts';
import { approve, burnDown, run, wait } from '../../src/index.ts';
import { ownHome, Repo, temporaryFolder, until } from '../support/repo.ts';
import { clientOf, startCluster, workflowOf } from '../support/temporal.ts';
import { SCAN, WORD_SCANNER } from '../support/word-scanner.ts';

const repoWith = (files, options) => new Repo({ 'scan.cjs': WORD_SCANNER, ...files }, options);

test('a list is read as people save it, and one with a password is refused', () => {
  const folder = temporaryFolder();
  const read = (content) => {
    fs.writeFileSync(path.join(folder, 'list'), content);
    return readRepositoryList(path.join(folder, 'list'));
  };
  const text =
    '\ufeff# ours\r\n a/ \r\n\r\n"b c" # old\r\n.\\a\r\ngit@example.invalid:o/r.git\nhttps://example.invalid/o/r/';
  const expected = [`${folder}/a`, `${folder}/b c`, 'git@example.invalid:o/r.git'];
  expect([read(text), read(Buffer.from(text, 'utf16le'))]).toEqual([expected, expected]);
  expect(() => read('a\nhttps://me:secret@example.invalid/o/r')).toThrow(
    /^Line 2 of \S+ holds a password or token. \D+$/,
  );
});

test('a schedule keeps the engine alive, and measures progress from the code', async () => {
  const home = ownHome();
  const files = { CODEOWNERS: '/a/ @org/a', 'a/1.txt': 'teh\ncolour\n', 'b.txt': 'teh\n' };
  const repo = repoWith(files, { home, env: { REMEDY_IDLE_SECONDS: '1' } });
  const { status, json: first } = await repo.remedy('run', ...SCAN, '--every', '3s', '--json');
  expect([status, first.outcomes]).toEqual([3, { ready: 3 }]);
  repo.write({ 'a/1.txt': 'the\ncolour\n' });
  await until(() => burnDown(repo.project).rounds.at(-1).findings === 2);
  expect((await repo.remedy('status', '--by', 'owner', '--format', 'csv')).stdout).toBe(
    "owner,first,now,gone\n'@org/a,2,1,1\nunowned,1,1,0\n",
  );
  expect((await repo.remedy('status', '--format', 'markdown')).stdout).toContain('| `teh` | 2 | 1 | 1 |');
  await until(() => repo.project.campaign(first.campaign).end === 'cancelled');

  await repo.remedy('pause');
  const schedule = (await clientOf(repo)).client.schedule.getHandle(`remedy/${first.series}`);
  expect((await schedule.describe()).state.paused).toBe(true);
  expect((await repo.remedy('cancel', first.series, '--json')).json.state).toBe('cancelled');
  await until(() => !fs.existsSync(path.join(home, 'engine.sock')));
});

test('two workers share a list; one repository fails alone and is retried; a remote approver signs', async () => {
  const { address } = await startCluster();
  const env = { TEMPORAL_ADDRESS: address };
  const [starter, second, approver] = [0, 1, 2].map(() => new Repo({}, { home: ownHome(), env }));
  await approver.remedy('key');
  const approvers = starter.report(
    `test@example.invalid ${fs.readFileSync(`${approver.home}/identity/key.pub`, 'utf8')}`,
  );
  const files = { 'a.txt': 'teh\n', 'remedy.config.json': JSON.stringify({ approvers }) };
  const repos = Array.from({ length: 9 }, () => repoWith(files));
  const list = starter.report(repos.map(({ root }) => root).join('\n'), 'repos.txt');
  fs.renameSync(repos[0].root, `${repos[0].root}-away`);

  const metrics = await getPort({ host: '127.0.0.1' });
  second.start(['serve', '--repos', list, ...SCAN, '--metrics', `${metrics}`]);
  await until(() => runningEngine(second.home));
  const started = await starter.remedy('run', '--repos', list, ...SCAN, '--json');
  expect([started.status, started.json.outcomes]).toEqual([1, { ready: 8 }]);
  expect(await (await fetch(`http://127.0.0.1:${metrics}/metrics`)).text()).toContain('temporal_');
  fs.renameSync(`${repos[0].root}-away`, repos[0].root);
  const retried = await starter.remedy('retry', '--json');
  expect([retried.status, retried.json.outcomes]).toEqual([3, { ready: 9 }]);
  expect(retried.json.repositories.slice(1)).toEqual(started.json.repositories.slice(1));

  const { taskQueue } = await runningEngine(second.home);
  expect(new Set(retried.json.repositories.map(({ worker }) => worker)).size).toBe(2);
  const { repository, plans } = retried.json.repositories.find(({ worker }) => worker === taskQueue);
  const exported = (await second.remedy('export', plans[0])).json;
  const [file, [digest]] = [approver.report(exported), Object.keys(exported.blobs)];
  const altered = approver.report({ ...exported, blobs: { ...exported.blobs, [digest]: btoa('[]') } });
  expect((await approver.remedy('approve', plans[0], '--from', altered)).status).toBe(2);
  expect((await approver.remedy('diff', plans[0], '--from', file)).stdout).toContain('-teh\n+the\n');
  expect((await starter.remedy('approve', plans[0], '--from', file, '--json')).json).toMatchObject({
    result: 'refused',
    problems: [expect.stringContaining('its key is not listed')],
  });
  expect((await approver.remedy('approve', plans[0], '--from', file, '--json')).json.result).toBe('landed');
  expect([fs.readFileSync(`${repository}/a.txt`, 'utf8'), await runningEngine(approver.home)]).toEqual([
    'the\n',
    undefined,
  ]);
});

test('with no id, a command means the list that was ordered last, whichever has run since', async () => {
  const folder = new Repo();
  const listOf = (name) => folder.report(repoWith({ 'a.txt': 'teh\n' }).root, name);
  const older = (await folder.remedy('run', '--repos', listOf('older.txt'), ...SCAN, '--json')).json.series;
  const newer = (await folder.remedy('run', '--repos', listOf('newer.txt'), ...SCAN, '--json')).json.series;
  await folder.remedy('pause', older);
  expect((await folder.remedy('status', '--json')).json).toMatchObject({ series: newer, state: 'waiting' });
  expect((await folder.remedy('cancel', '--json')).json).toMatchObject({ series: newer, state: 'cancelled' });
});

test('a remote approval lands although its workflow is terminated before it has acted on it', async () => {
  const { address, client } = await startCluster();
  const repo = repoWith({ 'a.txt': 'teh\n' }, { home: ownHome(), env: { TEMPORAL_ADDRESS: address } });
  const [token] = (await run(repo.project, { scanners: ['node scan.cjs'] })).plans;
  const file = repo.report((await repo.remedy('export', token)).stdout);
  await repo.remedy('stop');

  const approving = repo.remedy('approve', token, '--from', file, '--json');
  const workflow = workflowOf(client, token);
  await until(async () =>
    (await workflow.fetchHistory()).events.some((event) => event.workflowExecutionSignaledEventAttributes),
  );
  await workflow.terminate();
  await repo.remedy('doctor');
  expect([(await approving).json.result, repo.read('a.txt')]).toEqual(['landed', 'the\n']);
});

test('a cluster is reached through TLS with a client certificate and an API key', async () => {
  const { address } = await startCluster();
  const repo = repoWith({ 'a.txt': 'teh\n' }, { home: ownHome() });
  const pem = (name) => fs.readFileSync(path.join(repo.outside, name));
  const openssl = (words) => execFileSync('openssl', words.split(' '), { cwd: repo.outside, stdio: 'pipe' });
  const make = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes';
  openssl(`${make} -subj /CN=ca -keyout ca.key -out ca.pem`);
  const leaf = '-addext basicConstraints=CA:FALSE -addext subjectAltName=DNS:cluster.test';
  openssl(`${make} -subj /CN=cluster -keyout leaf.key -out leaf.pem -CA ca.pem -CAkey ca.key ${leaf}`);

  const credentials = new Set();
  const upstream = http2.connect(`http://${address}`).on('error', () => {});
  const keys = { key: pem('leaf.key'), cert: pem('leaf.pem'), ca: pem('ca.pem'), requestCert: true };
  const proxy = http2.createSecureServer(keys).on('stream', (stream, headers) => {
    credentials.add(headers.authorization);
    const call = upstream.request({ ...headers, ':scheme': 'http' });
    let trailers = {};
    for (const side of [stream, call]) side.on('error', () => {});
    stream.pipe(call);
    stream.on('close', () => call.close()).on('wantTrailers', () => stream.sendTrailers(trailers));
    call.on('trailers', (sent) => {
      trailers = sent;
    });
    call.on('response', (answer) => {
      if (stream.destroyed) return;
      stream.respond(answer, 'grpc-status' in answer ? { endStream: true } : { waitForTrailers: true });
      call.pipe(stream);
    });
  });
  await new Promise((resolve) => proxy.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => {
    proxy.close();
    upstream.destroy();
  });
  Object.assign(repo.env, {
    TEMPORAL_ADDRESS: `127.0.0.1:${proxy.address().port}`,
    TEMPORAL_API_KEY: 'key-of-this-test',
    TEMPORAL_TLS_SERVER_NAME: 'cluster.test',
    TEMPORAL_TLS_SERVER_CA_CERT_PATH: '../ca.pem',
    TEMPORAL_TLS_CLIENT_CERT_PATH: '../leaf.pem',
    TEMPORAL_TLS_CLIENT_KEY_DATA: `${pem('leaf.key')}`,
  });
  expect((await repo.remedy('run', ...SCAN, '--json')).json.state).toBe('waiting');
  expect([...credentials]).toEqual(['Bearer key-of-this-test']);
  expect(JSON.stringify(await runningEngine(repo.home))).not.toContain('key-of-this-test');
  expect(clusterOf({ TEMPORAL_API_KEY: 'k', TEMPORAL_TLS: 'false' }).tls).toBe(false);
});

test('a campaign and its review continue as new, and lose nothing', async () => {
  const { address, client } = await startCluster('limit.historyCount.suggestContinueAsNew=30');
  const files = { 'a.txt': 'teh\n\n\n\ncolour\n' };
  const repo = repoWith(files, { home: ownHome(), env: { TEMPORAL_ADDRESS: address } });
  const { campaign } = await run(repo.project, { scanners: ['node scan.cjs'], review: true, split: ['rule'] });
  for (const _rule of ['colour', 'teh']) {
    const { plan, branch } = (await wait(repo.project)).reviews.at(-1);
    repo.git('merge', '-q', branch);
    expect((await approve(repo.project, plan)).result).toBe('landed');
  }
  expect([repo.read('a.txt'), (await wait(repo.project)).state]).toEqual(['the\n\n\n\ncolor\n', 'done']);
  const { events } = await client.workflow.getHandle(`campaign/${campaign}`).fetchHistory();
  expect(events[0].workflowExecutionStartedEventAttributes.continuedExecutionRunId).toBeTruthy();
});
