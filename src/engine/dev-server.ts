// Starts and stops the Temporal server that Remedy runs when there is no cluster.
import fs from 'node:fs';
import net from 'node:net';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import getPort from 'get-port';
import { ATTRIBUTES, SetupError } from '../core/index.ts';
import { killGroup, spawnInGroup } from '../platform/process/command.ts';

const LOOPBACK = '127.0.0.1';
const START_TIMEOUT_MS = 60_000;

// Together these make the server about four times as fast, and no less durable.
const TUNING = [
  'matching.numTaskqueueReadPartitions=1',
  'matching.numTaskqueueWritePartitions=1',
  'system.enableActivityEagerExecution=true',
  'system.forceSearchAttributesCacheRefreshOnRead=false',
];

export type Ports = { grpc: number; ui: number };

export interface DevServer extends AsyncDisposable {
  address: string;
  webUi: string;
  ports: Ports;
  pid: number | undefined;
  /** Settles when the port accepts connections. */
  listening: Promise<void>;
  exited: Promise<unknown>;
}

function accepts(port: number): Promise<boolean> {
  return new Promise((resolve) => {
    const socket = net.connect(port, LOOPBACK);
    socket.once('error', () => resolve(false));
    socket.once('connect', () => {
      socket.destroy();
      resolve(true);
    });
  });
}

/**
 * Starts Temporal's development server on a file in `folder`. The caller must hold that folder's lock:
 * two servers would both accept writes to one file.
 * @param preferred the last ports, so that links to the Web UI keep working
 */
export async function startDevServer(binary: string, folder: string, preferred?: Ports): Promise<DevServer> {
  const freePort = (port?: number): Promise<number> => getPort({ host: LOOPBACK, port });
  const ports = { grpc: await freePort(preferred?.grpc), ui: await freePort(preferred?.ui) };
  const logFile = path.join(folder, 'temporal.log');
  const log = fs.openSync(logFile, 'w');
  const argv = [
    ...[binary, 'server', 'start-dev', '--ip', LOOPBACK, '--port', `${ports.grpc}`, '--ui-port', `${ports.ui}`],
    ...['--db-filename', path.join(folder, 'temporal.db'), '--sqlite-pragma', 'journal_mode=WAL'],
    ...['--log-level', 'error'],
    ...TUNING.flatMap((setting) => ['--dynamic-config-value', setting]),
    ...Object.values(ATTRIBUTES).flatMap((name) => ['--search-attribute', `${name}=Keyword`]),
  ];
  const env = { PATH: process.env.PATH, HOME: folder, TEMPORAL_VERSION_CHECK_DISABLED: '1' };
  const child = spawnInGroup(argv, { cwd: folder, env, stdio: ['ignore', log, log] });
  fs.closeSync(log);
  const exited = new Promise((resolve) => child.once('exit', resolve));

  const listen = async (): Promise<void> => {
    const deadline = Date.now() + START_TIMEOUT_MS;
    while (!(await accepts(ports.grpc))) {
      if (child.exitCode !== null || child.signalCode !== null || Date.now() > deadline)
        throw new SetupError(
          `The Temporal server did not start: ${fs.readFileSync(logFile, 'utf8').trim().slice(-500)}`,
        );
      await sleep(10);
    }
  };
  return {
    address: `${LOOPBACK}:${ports.grpc}`,
    webUi: `http://${LOOPBACK}:${ports.ui}`,
    ports,
    pid: child.pid,
    listening: listen(),
    exited,
    async [Symbol.asyncDispose]() {
      killGroup(child);
      await exited;
    },
  };
}
