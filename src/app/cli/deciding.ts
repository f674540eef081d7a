// Shows a plan, takes the person's decision, and reports what came of it.
import { type OnStart, planNameOf } from '../../core/index.ts';
import { type ApprovalOptions, approve } from '../api/commands/approve.ts';
import { cancel, requestCancel, wait } from '../api/commands/follow.ts';
import type { ReportInput } from '../api/commands/spool.ts';
import { type CampaignSummary, status } from '../api/queries/status.ts';
import { findPlan } from '../api/selection.ts';
import { EXIT, exitOfApproval, exitOfCampaign } from './exit.ts';
import type { Session } from './session.ts';
import { printable } from './terminal.ts';
import { printCampaign } from './views/campaign.ts';
import { hasOwnReviews } from './views/reviews.ts';
import { claimsText } from './views/verification.ts';

const BRIEF = { details: false, next: true };

export const reportsNamed = (names: string[]): ReportInput[] =>
  names.map((name) => (name === '-' ? { name: 'standard input', content: process.stdin } : name));

/**
 * While `work` runs, Ctrl-C cancels its campaign and waits for the rollback. A second one leaves that to the engine.
 * @param work calls `onStart` with the campaign's id, once there is one
 */
export async function cancellable<T>({ project }: Session, work: (onStart: OnStart) => Promise<T>): Promise<T> {
  let campaign: string | undefined;
  let cancelling: Promise<unknown> | undefined;
  const interrupt = (): void => {
    if (!campaign) process.exit(EXIT.interrupted);
    // The request must be out before this process goes, or the fixes would land after all.
    if (cancelling) void cancelling.finally(() => process.exit(EXIT.interrupted));
    else console.error('\nCancelling and restoring the files. Press Ctrl-C again to leave that to the engine.');
    cancelling ??= requestCancel(project, campaign).catch(console.error);
  };
  process.on('SIGINT', interrupt);
  return work((id) => {
    campaign = id;
  }).finally(() => process.off('SIGINT', interrupt));
}

/** Approves, prints the result and returns the exit status. */
export async function approveAndReport(session: Session, token: string, selection: ApprovalOptions): Promise<number> {
  const { campaign } = findPlan(session.project, token).head;
  const summary = await cancellable(session, (onStart) => {
    onStart(campaign);
    return approve(session.project, token, selection);
  });
  const isRefused = summary.result === 'refused';
  if (isRefused || session.json) for (const problem of summary.problems) console.error(printable(problem));
  // A person reads the result at once, and the claims when they have been verified.
  const problems = isRefused ? [] : summary.problems;
  const shown = session.json ? summary : { ...summary, problems, verification: undefined };
  if (session.project.campaign(campaign).request.sdd && !session.json) {
    const { sddStatus } = await import('../api/queries/sdd.ts');
    const { cycleText } = await import('./views/sdd.ts');
    console.log(cycleText(session, { ...sddStatus(session.project, campaign), ...shown }));
  } else printCampaign(session, shown, { details: summary.result === 'incomplete', next: true });
  const claims =
    !session.json && claimsText(session, summary.verifying ? await wait(session.project, campaign) : summary);
  if (claims) console.log(claims);
  return exitOfApproval(summary);
}

/** Shows a campaign's plan. At a terminal it goes on to ask for a decision. Returns the exit status. */
export async function showAndDecide(session: Session, summary: CampaignSummary): Promise<number> {
  const { project } = session;
  const isAtTerminal = !session.json && process.stdin.isTTY && process.stdout.isTTY;
  const asks = isAtTerminal && summary.plans.length > 0 && !hasOwnReviews(summary) && !!summary.outcomes.ready;
  printCampaign(session, summary, { details: true, next: !asks });
  if (!asks) return exitOfCampaign(summary);

  const { review } = await import('./prompt.ts');
  let exit: number = EXIT.done;
  // An approval may let the next share out of the queue.
  const tokens = new Map(summary.plans.map((token) => [planNameOf(token), token]));
  for (const token of tokens.values()) {
    const answer = await review(session, token);
    if (answer.kind === 'approve') {
      exit = Math.max(exit, await approveAndReport(session, token, answer.selection));
      for (const next of status(project, summary.campaign).plans)
        if (!tokens.has(planNameOf(next))) tokens.set(planNameOf(next), next);
      continue;
    }
    const left = answer.kind === 'cancel' ? await cancel(project, summary.campaign) : status(project, summary.campaign);
    printCampaign(session, left, BRIEF);
    return exitOfCampaign(left);
  }
  return exit;
}
