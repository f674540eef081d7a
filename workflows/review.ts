import { ActivityFailure, isCancellation } from '@temporalio/workflow';
import type { PlanRef } from '../activities/step.ts';
import { land, offer } from './landing.ts';
import type { Inbox } from './signals.ts';
import { step } from './steps.ts';

/** Tries the plan on the newest base in Remedy's worktree, through the same steps as any landing. */
async function present(plan: PlanRef): Promise<void> {
  if (!(await step('Bring the worktree to the newest base').takeWorktree(plan))) return;
  if (!(await offer(plan))) return;
  const landing = await step('Prove that the fixes may be run').beginPresentation(plan);
  if (!landing) return;
  await land({ ...plan, landing });
  await step('Run the built-in checks').runBuiltInChecks(plan);
}

async function publish(plan: PlanRef): Promise<void> {
  await step('Commit, push and open the pull request').publishReview(plan);
}

async function verify(plan: PlanRef): Promise<void> {
  if (await step('Bring the worktree to the merged revision').takeWorktree(plan))
    await step('Verify the merged revision').verifyMerge(plan);
}

const ACTIONS = { present, publish, verify };

/**
 * The life of a plan on a branch: present it, watch its review, and verify what a person has merged.
 * @param renew continues as new when the history has grown long
 */
export async function review(plan: PlanRef, inbox: Inbox, renew: () => Promise<void>): Promise<void> {
  for (let hasFailed = false; ; ) {
    await renew();
    const signals = inbox.batch();
    if (signals.length) {
      const { handled } = await step('Verify and record decisions').recordDecisions({ ...plan, signals });
      inbox.drop(handled);
    }
    const isAsked = inbox.wantsRevalidation;
    inbox.wantsRevalidation = false;
    const due = await step('Look at the review').inspectReview({ ...plan, isAsked, hasFailed });
    hasFailed = false;
    if (due.action === 'end') return;
    try {
      await (due.action === 'wait' ? inbox.waitForAny(due.milliseconds) : ACTIONS[due.action](plan));
    } catch (error) {
      if (isCancellation(error) || !(error instanceof ActivityFailure)) throw error;
      hasFailed = true;
    }
  }
}
