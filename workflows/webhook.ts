// Posts a campaign's notices. It is a workflow of its own, so that a webhook that is down holds nothing up.
import { getExternalWorkflowHandle, setHandler, startChild } from '@temporalio/workflow';
import { type CampaignRef, webhookWorkflowId } from '../src/core/model/temporal.ts';
import { changedSignal, DETACHED, isDelivered, unlessRunning } from './messages.ts';
import { webhookStep } from './steps.ts';

export async function webhook(ref: CampaignRef): Promise<void> {
  let hasNotices = true;
  setHandler(changedSignal, () => {
    hasNotices = true;
  });
  while (hasNotices) {
    hasNotices = false;
    await webhookStep('Post the notices').postNotices(ref);
  }
}

/** Sees to it that the campaign's new notices are posted. */
export async function notify({ campaign }: CampaignRef): Promise<void> {
  const workflowId = webhookWorkflowId(campaign);
  for (;;) {
    if (await unlessRunning(startChild(webhook, { ...DETACHED, workflowId, args: [{ campaign }] }))) return;
    if (await isDelivered(getExternalWorkflowHandle(workflowId).signal(changedSignal))) return;
  }
}
