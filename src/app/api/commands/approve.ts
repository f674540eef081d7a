// Signs an approval, signals it to the plan's workflow, and reports what became of it.
import { type DecisionResult, InputError, refusalKey, tokenOf } from '../../../core/index.ts';
import { selectsAll } from '../../../plans/matching.ts';
import { ALL_READY, packSelection } from '../../../plans/selection.ts';
import { signDecision } from '../../../platform/identity/keys.ts';
import { campaignState } from '../../../remediation/state.ts';
import type { Project } from '../project.ts';
import { revisionSentences } from '../queries/revisions.ts';
import type { CampaignSummary } from '../queries/status.ts';
import { currentOffer, findPlan, type PlanVersion, type Selection, select } from '../selection.ts';
import { follow, isAtRest } from './follow.ts';

export interface ApprovalSummary extends CampaignSummary {
  /** It is `landed` only when every selected fix did, and `counted` when more approvers are needed. */
  result: Exclude<DecisionResult['result'], 'outdated' | 'parked' | 'unknown'>;
}

export interface ApprovalOptions extends Selection {
  /** Puts the fixes on a branch and opens a pull request, and leaves the checkout alone. */
  branch?: boolean;
}

/** The result as callers know it. An approval that has not been acted on yet counts as incomplete. */
export function publicResultOf({ result }: DecisionResult): ApprovalSummary['result'] {
  if (result === 'outdated') return 'refused';
  return result === 'parked' || result === 'unknown' ? 'incomplete' : result;
}

/** Says what has changed since the version that the person saw. */
function whyOutdated(project: Project, { head, digest }: PlanVersion): string[] {
  const token = tokenOf({ name: head.name, digest });
  const current = project.ledger.plans.head(head.name);
  const { end } = project.campaign(head.campaign);
  const isStopped = current.digest === digest && (end === 'cancelled' || end === 'halted');
  const ending = end === 'halted' ? 'has halted' : 'was cancelled';
  if (isStopped) return [`Campaign ${head.campaign} ${ending}, so nothing was written.`];
  const lines = [`${token} is out of date, so nothing was written.`];
  lines.push(...revisionSentences(project, head, token), currentOffer(current));
  if (current.phase !== 'closed')
    lines.push(`To see only what differs: remedy diff ${tokenOf(current)} --since ${token}`);
  return lines;
}

function packed(project: Project, version: PlanVersion, selection: Selection): string {
  const isAllReady = project.ledger.plans.readyCount(version.digest) && selectsAll(selection) && !selection.unsafe;
  return isAllReady ? ALL_READY : packSelection(select(project, version, selection));
}

/** Signs an approval of exactly this version of a plan, signals it, and follows the result. */
export async function approve(project: Project, token: string, given: ApprovalOptions = {}): Promise<ApprovalSummary> {
  const { branch, ...selection } = given;
  const { ledger } = project;
  const version = findPlan(project, token);
  const { digest, head } = version;
  const { name: plan, campaign } = head;
  if (token === plan)
    throw new InputError(`An approval names the whole token of the plan that you saw. ${currentOffer(head)}`);
  const { root, repository } = project.campaign(campaign);
  if (root !== project.root) throw new InputError(`${token} is a plan for ${root}. Approve it there, or pass -C.`);

  if (head.phase === 'closed' || digest !== head.digest) {
    // An old token is not worth a signature, but the plan is followed until its new one is known.
    const isAtWork = (): boolean => ['planning', 'landing'].includes(ledger.plans.head(plan).phase);
    const summary = await follow(project, campaign, { until: () => !isAtWork() || isAtRest(project, campaign) });
    return { ...summary, result: 'refused', problems: whyOutdated(project, version) };
  }
  // Where the branch could not go, the plan must stay one that can land in the checkout.
  if (branch) {
    const { ReviewRemote } = await import('../../../remediation/review/remote.ts');
    await ReviewRemote.of({ ...project, campaign: project.campaign(campaign) });
  }
  const statement = { repository, plan, planDigest: digest, selection: packed(project, version, selection) };
  const signed = signDecision(project, { type: 'approval', ...statement, branch: branch || undefined });

  let answer = { result: 'unknown' } as DecisionResult;
  const summary = await follow(project, campaign, {
    plan,
    async request(engine, isRepeated) {
      answer = await engine('decide', { campaign, plan }, digest, signed, isRepeated);
    },
    // A plan that has closed or was cancelled is followed on until its campaign has opened the next, or has ended.
    until() {
      const isOver = ledger.plans.head(plan).phase === 'closed' || project.campaign(campaign).stopping;
      return !isOver || campaignState(ledger, project.campaign(campaign)) !== 'planning';
    },
  });
  const result = publicResultOf(answer);
  if (answer.result === 'outdated') return { ...summary, result, problems: whyOutdated(project, version) };
  const refusal = answer.result === 'refused' && ledger.events.withKey(refusalKey(plan, signed));
  return { ...summary, result, problems: refusal ? [refusal.summary] : summary.problems };
}
