// Records approvals, counts them towards the quorum, and proves that a landing has them.
import { randomBytes } from 'node:crypto';
import type { ApprovalV1, FixSet, Plan } from '../../core/index.ts';
import { counted, InputError, numbersOf, StepError, tokenOf } from '../../core/index.ts';
import { unpackSelection, withNeeds } from '../../plans/selection.ts';
import { type Authenticated, authenticate } from '../../platform/identity/authenticate.ts';
import type { RecordedDecision } from '../../platform/ledger/decisions.ts';
import type { Landing } from '../../platform/ledger/landings.ts';
import { changedSettings } from '../../platform/settings/settings.ts';
import { presentableUnsigned } from '../review/authority.ts';
import { sendToBranch } from '../review/lifecycle.ts';
import { worktreeOf } from '../review/place.ts';
import { configurationOf, record, recordQueued, type Step } from '../step.ts';

type Approver = Pick<RecordedDecision, 'statement' | 'by' | 'signer'>;

function selectionOf(plan: Plan, packed: string): FixSet {
  let selection: FixSet;
  try {
    selection = unpackSelection(plan.fixes, packed);
  } catch {
    throw new InputError('its selection cannot be read');
  }
  if (!selection.size) throw new InputError('it selects no fix of the plan');
  if (selection.size < plan.fixes.length && withNeeds(plan.fixes, selection).size > selection.size)
    throw new InputError('it leaves out fixes that the selected ones need');
  return selection;
}

/** The fixes that enough people approved. One key under two names, or one name with two keys, is one person. */
export function withQuorum(plan: Plan, approvals: readonly Approver[]): FixSet {
  const signed = approvals.map(({ statement }) => JSON.parse(statement) as ApprovalV1);
  const selections = signed.map(({ selection }) => selectionOf(plan, selection));
  const [only] = selections;
  if (only && selections.length === 1) return plan.header.settings.quorum === 1 ? only : new Set();
  const approvers = new Map<number, Approver[]>();
  approvals.forEach((approval, index) => {
    for (const n of selections[index] ?? []) {
      const others = approvers.getOrInsert(n, []);
      if (others.every(({ by, signer }) => by !== approval.by && signer !== approval.signer)) others.push(approval);
    }
  });
  return new Set(numbersOf(plan.fixes).filter((n) => (approvers.get(n)?.length ?? 0) >= plan.header.settings.quorum));
}

/** Records an approval of the plan's current version, and begins a landing once the quorum is met. Throws InputError. */
export function recordApproval(step: Step, name: string, approval: Authenticated<ApprovalV1>): void {
  const { ledger } = step;
  const { by, repository, planDigest, plan: approvedName, selection } = approval.content;
  ledger.transaction(() => {
    const head = ledger.plans.head(name);
    if (approvedName !== name) throw new InputError('it was signed for another plan');
    if (ledger.decisions.find(approval.id)) throw new InputError('it was received before, and an approval counts once');
    if (ledger.campaigns.get(head.campaign).stopping) throw new InputError('its campaign has been stopped');
    if (planDigest !== head.digest || head.checked !== head.digest || head.phase === 'closed')
      throw new InputError(`${tokenOf({ name, digest: planDigest })} is out of date`);
    const plan = ledger.plans.load(planDigest);
    const members = [...selectionOf(plan, selection)];
    ledger.decisions.add({ ...approval, type: 'approval', repository, planDigest, by });
    const quorate = withQuorum(plan, ledger.decisions.approvals(planDigest, null)).size > 0;
    const waiting = quorate ? '' : `; ${plan.header.settings.quorum} approvers are needed`;
    record(step, {
      type: 'approved',
      summary: `${by} approved ${counted(members.length, 'fix')} of ${tokenOf(head)}${waiting}`,
      key: `approved ${approval.id}`,
      data: { decision: approval.id, by, key: approval.signer, token: tokenOf(head), quorate },
      stateChanges: [{ members }],
    });
    if (approval.content.branch || ledger.reviews.find(name)) sendToBranch(step, name);
    else if (quorate) ledger.decisions.spend(planDigest, beginLanding(step, plan));
  });
}

export function beginLanding(step: Step, { header: { name }, digest: planDigest }: Plan): string {
  const { ledger, campaign } = step;
  const id = randomBytes(6).toString('hex');
  ledger.landings.add({ id, campaign: campaign.id, plan: name, planDigest, root: campaign.root });
  ledger.plans.updateHead(name, { phase: 'landing' });
  recordQueued(step);
  return id;
}

/** The fixes that valid signatures cover: those that a landing used, or with null those that none has. */
export function signedFixes(step: Step, plan: Plan, landing: string | null): FixSet {
  const approvals = step.ledger.decisions.approvals(plan.digest, landing);
  for (const { statement, signature } of approvals) {
    const { content } = authenticate({ statement, signature }, configurationOf(step).allowedSigners);
    if (content.type !== 'approval' || content.planDigest !== plan.digest)
      throw new StepError('The approval is for another plan');
  }
  return withQuorum(plan, approvals);
}

export interface Authority {
  landing: Landing;
  plan: Plan;
  /** What the signatures cover; or in an isolated review, the user's own tools' text. */
  approved: FixSet;
}

export const isOutdated = ({ ledger }: Step, landing: Landing): boolean =>
  ledger.plans.head(landing.plan).digest !== landing.planDigest;

/**
 * Proves from the ledger alone that people approved this landing, under the settings that hold now.
 * Every step that writes or runs a command starts here, since anyone who reaches the server can forge workflow state.
 */
export function authorise(step: Step, id: string): Authority {
  const landing = step.ledger.landings.get(id);
  if (landing.state !== 'leased') throw new StepError('The landing does not hold the checkout');
  if (isOutdated(step, landing)) throw new StepError('The plan has changed since it was approved');
  const plan = step.ledger.plans.load(landing.planDigest);
  const { settings } = configurationOf(step);
  const changed = changedSettings(plan.header.settings, settings);
  if (changed.length) throw new StepError(`The settings changed while the fixes were landing (${changed.join(', ')})`);
  const signed = signedFixes(step, plan, id);
  const approved =
    signed.size || landing.root !== worktreeOf(step.home, landing.campaign) ? signed : presentableUnsigned(step, plan);
  if (!approved.size) throw new StepError('No signed approval covers this landing');
  return { landing, plan, approved };
}
