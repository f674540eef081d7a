// One series over many local repositories, on two workers and an external server. Linux only: it reads /proc.
// node bench/repositories.mjs [COUNT...] [-- FLAGS OF RUN]

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import getPort from 'get-port';
import { connect } from '../src/engine/cluster.ts';
import { runningEngine } from '../src/engine/launcher.ts';
import { ensureServerBinary } from '../src/engine/server-binary.ts';
import { BIN, inBench, seeded } from './support.mjs';

const FILES = 10;
const TICKS_PER_SECOND = 100;

const random = seeded();

const words = process.argv.slice(2);
const split = words.includes('--') ? words.indexOf('--') : words.length;
const counts = split ? words.slice(0, split).map(Number) : [20, 200];
const flags = ['--fixer', 'sed -i s/teh/the/ *.txt', '--independent', ...words.slice(split + 1)];

function makeRepository(bench, index) {
  const root = bench.path(`r${index}`);
  fs.mkdirSync(root);
  for (let file = 0; file < FILES; file++)
    fs.writeFileSync(path.join(root, `${file}.txt`), `${random(1e9)}\nteh end\n`);
  bench.commit(root);
  return root;
}

/** With that of its children that have ended. */
function cpuSeconds({ pid }) {
  const fields = fs.readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1].split(' ');
  return fields.slice(11, 15).reduce((sum, ticks) => sum + Number(ticks), 0) / TICKS_PER_SECOND;
}

async function until(attempt) {
  for (; ; await sleep(100)) {
    const value = await attempt().catch(() => undefined);
    if (value) return value;
  }
}

async function measure(bench, count, started) {
  const { folder } = bench;
  const list = path.join(folder, 'repos.txt');
  const roots = Array.from({ length: count }, (_, index) => makeRepository(bench, index));
  fs.writeFileSync(list, roots.join('\n'));
  const port = await getPort({ host: '127.0.0.1' });
  const address = `127.0.0.1:${port}`;
  const server = spawn(
    await ensureServerBinary(process.env, console.error),
    ['server', 'start-dev', '--headless', '--ip', '127.0.0.1', '--port', `${port}`],
    { stdio: 'ignore', env: { TEMPORAL_VERSION_CHECK_DISABLED: '1', HOME: folder } },
  );
  started.push(server);
  const client = await until(() => connect({ address, namespace: 'default' }));
  await until(() => client.workflowService.describeNamespace({ namespace: 'default' }));
  bench.env.TEMPORAL_ADDRESS = address;
  const environments = [bench.env, { ...bench.env, REMEDY_HOME: bench.path('second') }];
  const order = ['--repos', list, ...flags];
  const workers = environments.map((env) =>
    spawn(process.execPath, [BIN, 'serve', ...order], { cwd: folder, env, stdio: 'ignore' }),
  );
  started.push(...workers);
  for (const { REMEDY_HOME } of environments) await until(() => runningEngine(REMEDY_HOME));

  const spent = () => [cpuSeconds(workers[0]) + cpuSeconds(workers[1]), cpuSeconds(server)];
  const before = spent();
  const { seconds, stdout, stderr } = bench.remedy(folder, 'run', ...order, '--json');
  const [workersCpu, serverCpu] = spent().map((now, index) => now - before[index]);
  const { outcomes, repositories } = JSON.parse(stdout);
  if (outcomes?.ready !== count * FILES) throw new Error(`Not every fix was planned: ${stdout}${stderr}`);

  let longestHistory = 0;
  for await (const { workflowId, runId } of client.workflow.list())
    longestHistory = Math.max(
      longestHistory,
      (await client.workflow.getHandle(workflowId, runId).describe()).historyLength,
    );
  await client.connection.close();
  const onFirst = repositories.filter(({ worker }) => worker === repositories[0].worker).length;
  const each = (total) => Math.round((1000 * total) / count);
  return {
    repositories: count,
    shares: `${onFirst} + ${count - onFirst}`,
    'wall s': Math.round(seconds),
    'wall ms each': each(seconds),
    "workers' CPU ms each": each(workersCpu),
    "server's CPU ms each": each(serverCpu),
    'longest history': longestHistory,
  };
}

const rows = [];
for (const count of counts) {
  await inBench(async (bench) => {
    const started = [];
    try {
      rows.push(await measure(bench, count, started));
    } finally {
      await Promise.all(started.map((child) => child.kill('SIGKILL') && once(child, 'exit')));
    }
  });
}
console.table(rows);
