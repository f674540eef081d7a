// Connects to a Temporal server, and prepares its namespace.
import { setTimeout as sleep } from 'node:timers/promises';
import { Client, Connection } from '@temporalio/client';
import { msToTs } from '@temporalio/common';
import { ATTRIBUTES, messageOf, SetupError } from '../core/index.ts';
import type { Target } from './connection.ts';

const RETENTION_SECONDS = 365 * 24 * 3600;
const READY_TIMEOUT_MS = 30_000;
const KEYWORD = 2;
// A page of a history that was flooded with signals is larger than gRPC's default of 4 MiB.
const CHANNEL = { 'grpc.max_receive_message_length': 128 * 2 ** 20 };

export async function connect({ namespace, ...options }: Target): Promise<Client> {
  const { address } = options;
  try {
    return new Client({ connection: await Connection.connect({ ...options, channelArgs: CHANNEL }), namespace });
  } catch (error) {
    throw new SetupError(`Cannot reach Temporal at ${address}: ${messageOf(error)}`);
  }
}

/** Whether the namespace has Remedy's search attributes. */
async function isSearchable(client: Client): Promise<boolean> {
  const { operatorService } = client.connection as Connection;
  const { customAttributes } = await operatorService.listSearchAttributes({ namespace: client.options.namespace });
  return Object.values(ATTRIBUTES).every((name) => customAttributes[name] === KEYWORD);
}

/** Waits until the embedded server has registered its namespace and attributes, and keeps histories for a year. */
export async function prepareEmbedded(client: Client): Promise<true> {
  const deadline = Date.now() + READY_TIMEOUT_MS;
  while (!(await isSearchable(client).catch(() => false))) {
    if (Date.now() > deadline) throw new SetupError('The Temporal server did not become ready');
    await sleep(20);
  }
  const { namespace } = client.options;
  const { config } = await client.workflowService.describeNamespace({ namespace });
  if (Number(config?.workflowExecutionRetentionTtl?.seconds) < RETENTION_SECONDS) {
    const config = { workflowExecutionRetentionTtl: msToTs(RETENTION_SECONDS * 1000) };
    await client.workflowService.updateNamespace({ namespace, config });
  }
  return true;
}

/** A cluster's namespace is its operator's to change: Remedy uses its search attributes only if they are registered. */
export async function prepareCluster(client: Client): Promise<boolean> {
  const { namespace } = client.options;
  await client.workflowService.describeNamespace({ namespace }).catch((error: unknown) => {
    throw new SetupError(`Cannot use the Temporal namespace ${namespace}: ${messageOf(error)}`);
  });
  return isSearchable(client).catch(() => false);
}
