import { spawn } from 'node:child_process';
import { Client, Connection } from '@temporalio/client';
import getPort from 'get-port';
import { onTestFinished } from 'vitest';
import { findPlan, select } from '../../src/app/api/selection.ts';
import { ensureEngine } from '../../src/engine/launcher.ts';
import { findServerBinary } from '../../src/engine/server-binary.ts';
import { packSelection } from '../../src/plans/selection.ts';
import { signDecision } from '../../src/platform/identity/keys.ts';
import { temporaryFolder, until } from './repo.ts';

async function connectTo(address) {
  const connection = await Connection.connect({ address });
  onTestFinished(() => connection.close());
  return new Client({ connection });
}

/** What anyone on the machine can get: a client of the server that the repository's engine uses. */
export async function clientOf(repo) {
  const { address, taskQueue } = await ensureEngine(repo.project);
  return { client: await connectTo(address), address, taskQueue };
}

/** A server of the test's own, standing for a cluster. */
export async function startCluster(...settings) {
  const port = await getPort({ host: '127.0.0.1' });
  const args = ['server', 'start-dev', '--headless', '--ip', '127.0.0.1', '--port', `${port}`];
  if (process.env.RECORD_HISTORIES)
    args.push('--db-filename', `${temporaryFolder()}/temporal.db`, '--sqlite-pragma', 'journal_mode=WAL');
  const server = spawn(
    findServerBinary(process.env),
    [...args, ...settings.flatMap((each) => ['--dynamic-config-value', each])],
    {
      stdio: 'ignore',
      env: { ...process.env, TEMPORAL_VERSION_CHECK_DISABLED: '1' },
    },
  );
  onTestFinished(() => server.kill('SIGKILL'));
  const address = `127.0.0.1:${port}`;
  const client = await until(() => connectTo(address).catch(() => undefined));
  await until(() => client.workflowService.describeNamespace({ namespace: 'default' }).catch(() => undefined));
  return { client, address };
}

/** A signed approval as `approve` would send it, with any part of its statement replaced. */
export function approvalOf(repo, token, selection = {}, changes = {}) {
  const { project } = repo;
  const version = findPlan(project, token);
  return signDecision(project, {
    type: 'approval',
    repository: project.campaign(token).repository,
    plan: version.head.name,
    planDigest: version.digest,
    selection: packSelection(select(project, version, selection)),
    ...changes,
  });
}

export const workflowOf = (client, token) => client.workflow.getHandle(`remediation/${token.split('@')[0]}`);
export const signalTo = (client, token, decision) => workflowOf(client, token).signal('decision', decision);
