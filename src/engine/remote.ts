import { WorkflowNotFoundError } from '@temporalio/client';
import { InputError } from '../core/errors.ts';
import type { SignedDecision } from '../core/model/decision.ts';
import { remediationWorkflowId, SIGNALS } from '../core/model/temporal.ts';
import type { DecisionKeys, Verdict } from '../remediation/decide/result.ts';
import { connect } from './cluster.ts';
import { clusterOf } from './connection.ts';

/** Signals a plan's workflow straight, and asks the worker that holds its ledger for the result. */
export async function sendApproval(
  env: NodeJS.ProcessEnv,
  about: DecisionKeys & { plan: string; digest: string },
  signed: SignedDecision,
): Promise<{ verdict: Verdict; token?: string }> {
  const client = await connect(clusterOf(env));
  try {
    const handle = client.workflow.getHandle(remediationWorkflowId(about.plan));
    await handle.signal(SIGNALS.decision, signed);
    const { taskQueue } = await handle.describe();
    return await client.workflow.execute('verdict', { workflowId: `verdict/${about.id}`, taskQueue, args: [about] });
  } catch (error) {
    if (!(error instanceof WorkflowNotFoundError)) throw error;
    throw new InputError(`No plan ${about.plan} waits for a decision on ${env.TEMPORAL_ADDRESS}`);
  } finally {
    await client.connection.close();
  }
}
