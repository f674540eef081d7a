import { InputError } from '../../../core/errors.ts';
import { tokenOf } from '../../../core/model/ids.ts';
import { ask } from '../../../engine/launcher.ts';
import { selectsAll } from '../../../plans/matching.ts';
import { ALL_READY, packSelection } from '../../../plans/selection.ts';
import { signDecision } from '../../../platform/identity/signer.ts';
import { keysOf, type Verdict as Result, verdictOf } from '../../../remediation/decide/result.ts';
import type { Project } from '../project.ts';
import { revisionSentences } from '../queries/revisions.ts';
import { type CampaignSummary, status } from '../queries/status.ts';
import { currentOffer, findPlan, type PlanVersion, type Selection, select } from '../selection.ts';
import { follow } from './follow.ts';

// A signal is lost only with its workflow, when that is terminated or Temporal's database is.
const RESEND_AFTER_MS = 5000;

export interface ApprovalSummary extends CampaignSummary {
  /** `landed` only when every selected fix did. `counted` when more approvers are needed. */
  result: Exclude<Result, 'outdated'>;
}

export interface ApprovalOptions extends Selection {
  /** Puts the fixes on a branch and opens a pull request, and leaves the checkout alone. */
  branch?: boolean;
}

type Verdict = { result: ApprovalSummary['result']; refusal?: string[] };

/** What has changed since the version that the person saw. */
function outdated(project: Project, { head, digest }: PlanVersion): Verdict {
  const token = tokenOf({ name: head.name, digest });
  const current = project.ledger.plans.head(head.name);
  return {
    result: 'refused',
    refusal: [
      `${token} is out of date, so nothing was written.`,
      ...revisionSentences(project, head, token),
      currentOffer(current),
      ...(current.phase === 'closed'
        ? []
        : [`To see only what differs: remedy diff ${tokenOf(current)} --since ${token}`]),
    ],
  };
}

function packed(project: Project, version: PlanVersion, selection: Selection): string {
  const hasReady = project.ledger.events.withKey(`offered ${version.digest}`)?.data?.ready;
  return hasReady && selectsAll(selection) && !selection.unsafe
    ? ALL_READY
    : packSelection(select(project, version, selection));
}

/** Signs an approval of exactly this version of a plan, signals it, and follows the result. */
export async function approve(
  project: Project,
  token: string,
  { branch, ...selection }: ApprovalOptions = {},
): Promise<ApprovalSummary> {
  const { ledger } = project;
  const version = findPlan(project, token);
  const {
    head: { name, campaign },
    digest,
  } = version;
  if (token === name)
    throw new InputError(`An approval names the whole token of the plan that you saw. ${currentOffer(version.head)}`);
  const { root, repository } = project.campaign(campaign);
  if (root !== project.root) throw new InputError(`${token} is a plan for ${root}. Approve it there, or pass -C.`);
  const conclude = (summary: CampaignSummary, { result, refusal }: Verdict): ApprovalSummary => ({
    ...summary,
    problems: refusal ?? summary.problems,
    result,
  });
  if (version.head.phase === 'closed') return conclude(status(project, campaign), outdated(project, version));

  // Where the branch could not go, the plan must stay one that can land in the checkout.
  if (branch) {
    const { Stage } = await import('../../../remediation/review/remote.ts');
    await Stage.of({ ...project, campaign: project.campaign(campaign) });
  }

  // An old token is not worth a signature, but the plan is followed until its new one is known.
  const signed =
    digest === version.head.digest &&
    signDecision(project, {
      type: 'approval',
      repository,
      plan: name,
      planDigest: digest,
      selection: packed(project, version, selection),
      branch: branch || undefined,
    });
  const keys = signed ? keysOf(name, signed) : undefined;

  const verdict = (): Verdict | undefined => {
    const result = verdictOf(ledger, name, digest, keys);
    if (result === 'outdated') return outdated(project, version);
    const refusal = result === 'refused' && keys && ledger.events.withKey(keys.refusal);
    return result && { result, refusal: refusal ? [refusal.summary] : undefined };
  };
  let reached: Verdict | undefined;
  let sentAt = 0;
  const summary = await follow(project, campaign, {
    until: () => {
      reached = verdict();
      return reached !== undefined;
    },
    nudge: async () => {
      const mayBeLost =
        !sentAt || (Date.now() - sentAt > RESEND_AFTER_MS && ledger.plans.head(name).phase === 'waiting');
      if (signed && mayBeLost && !ledger.decisions.find(keys?.id ?? '') && (await ask(project, 'signal', name, signed)))
        sentAt = Date.now();
    },
  });
  return conclude(summary, reached as Verdict);
}
