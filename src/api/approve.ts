import { InputError } from '../contracts/errors.js';
import { sha256 } from '../contracts/hash.js';
import { refusalKey, tokenOf } from '../contracts/ids.js';
import { signDecision } from '../identity/signer.js';
import type { LandingResult } from '../ledger/landings.js';
import { selectsAll } from '../planning/matching.js';
import { ALL_READY, packSelection } from '../planning/selection.js';
import { ask } from '../runtime/launcher.js';
import { follow } from './follow.js';
import { currentOffer, findPlan, type PlanVersion, type Selection, select } from './plans.js';
import type { Project } from './project.js';
import { type CampaignSummary, status } from './status.js';

// A signal is lost only with its workflow, when that is terminated or Temporal's database is.
const RESEND_AFTER_MS = 5000;

export interface ApprovalSummary extends CampaignSummary {
  /** `landed` only when every selected fix did. `counted` when more approvers are needed. */
  result: Exclude<LandingResult, 'outdated'> | 'counted' | 'refused';
}

type Verdict = { result: ApprovalSummary['result']; refusal?: string[] };

/** What has changed since the version that the person saw. */
function outdated({ ledger }: Project, { head, digest }: PlanVersion): Verdict {
  const token = tokenOf({ name: head.name, digest });
  const revisions = ledger.events
    .after(head.campaign)
    .filter(({ type, plan }) => type === 'revised' && plan === head.name);
  const current = ledger.plans.head(head.name);
  const first = revisions.findIndex(({ data }) => data?.from === token);
  const changes = first === -1 ? [] : revisions.slice(first).map(({ summary }) => `${summary}.`);
  return {
    result: 'refused',
    refusal: [
      `${token} is out of date, so nothing was written.`,
      ...changes,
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
export async function approve(project: Project, token: string, selection: Selection = {}): Promise<ApprovalSummary> {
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

  // An old token is not worth a signature, but the plan is followed until its new one is known.
  const signed =
    digest === version.head.digest &&
    signDecision(project, {
      type: 'approval',
      repository,
      plan: name,
      planDigest: digest,
      selection: packed(project, version, selection),
    });
  const id = signed ? sha256(signed.statement) : '';

  const verdict = (): Verdict | undefined => {
    const head = ledger.plans.head(name);
    const decision = ledger.decisions.find(id);
    if (decision && !decision.landing) return { result: 'counted' };
    // A plan that has closed is followed on to the end of its campaign, unless others still wait.
    const isLast = ledger.plans.heads(campaign).every(({ phase }) => phase === 'closed');
    if (head.phase === 'planning' || head.phase === 'landing' || (isLast && !project.campaign(campaign).end))
      return undefined;
    const result = decision?.landing ? ledger.landings.get(decision.landing).result : undefined;
    if (result) return result === 'outdated' ? outdated(project, version) : { result };
    if (head.digest !== digest || head.phase === 'closed') return outdated(project, version);
    const refusal = ledger.events.withKey(refusalKey(name, signed));
    return refusal && { result: 'refused', refusal: [refusal.summary] };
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
      if (signed && mayBeLost && !ledger.decisions.find(id) && (await ask(project, 'signal', name, signed)))
        sentAt = Date.now();
    },
  });
  return conclude(summary, reached as Verdict);
}
