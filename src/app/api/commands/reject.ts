// Rejects findings or their corrections, so that they are not offered again.
import type { FixSelector, RejectionReason, RejectionV1, Remediation, Subject } from '../../../core/index.ts';
import { InputError, some } from '../../../core/index.ts';
import { RejectionReasonSchema } from '../../../core/model/decision.ts';
import { ask } from '../../../engine/launcher.ts';
import { selectsAll } from '../../../plans/matching.ts';
import { type Authenticated, authenticate } from '../../../platform/identity/authenticate.ts';
import { signDecision } from '../../../platform/identity/keys.ts';
import { FindingsText } from '../../../platform/identity/subject.ts';
import { recordRejection } from '../../../remediation/decide/rejection.ts';
import { configurationOf } from '../../../remediation/step.ts';
import type { Project } from '../project.ts';
import { matcherFor, matchingFindings } from '../queries/findings.ts';
import { locateId } from '../queries/lookup.ts';
import type { CampaignSummary } from '../queries/status.ts';
import { wait } from './follow.ts';

export interface RejectOptions extends FixSelector {
  reason: RejectionReason;
  /** Rejects the offered correction of each selected finding, and leaves the finding open. */
  correctionsOnly?: boolean;
  /** By default the latest that holds the ids. */
  campaign?: string;
}

export type RejectionSummary = CampaignSummary & { rejected: number };

function targetsOf(project: Project, campaign: string, selector: RejectOptions): Subject[] {
  const matcher = matcherFor(project, selector);
  const targets: Subject[] = [];
  let file: FindingsText | undefined;
  for (const { finding, fileFindings } of matchingFindings(project, campaign, selector)) {
    if (file?.fileFindings !== fileFindings) file = new FindingsText(project.ledger.blobs, fileFindings);
    const isNamed = ({ id }: Remediation, at: number) => matcher.names(id) || (selector.correctionsOnly && !at);
    const corrections = finding.remediations.filter(isNamed);
    if (matcher.names(finding.id) || !corrections.length) targets.push(file.subjectOf(finding));
    for (const correction of corrections) targets.push(file.subjectOf(finding, correction));
  }
  const unknown = matcher.withoutOneMatch(targets.map(({ target }) => target));
  if (unknown.length)
    throw new InputError(`${some(unknown)} does not name one finding or remediation of campaign ${campaign}`);
  if (!targets.length) throw new InputError('The selection matches no finding');
  return targets;
}

/** Signs and records a rejection. A finding's id suppresses the finding; a remediation's id only that correction. */
export async function reject(project: Project, options: RejectOptions): Promise<RejectionSummary> {
  const { ledger, home } = project;
  const reason = RejectionReasonSchema.safeParse(options.reason).data;
  if (!reason) throw new InputError(`The reason must be one of ${RejectionReasonSchema.options.join(', ')}`);
  if (selectsAll(options)) throw new InputError('Name what to reject: ids, --rule, --path or --shape');
  const [firstId] = options.ids ?? [];
  const isNamedById = options.campaign === undefined && firstId;
  const campaign = isNamedById ? locateId(project, firstId).campaign : project.campaign(options.campaign);
  const targets = ledger.blobs.batched(() => targetsOf(project, campaign.id, options));
  const { repository } = campaign;
  const targetsDigest = ledger.blobs.putJson(targets);
  const signed = signDecision(project, { type: 'rejection', repository, reason, count: targets.length, targetsDigest });
  try {
    const { allowedSigners } = configurationOf({ home, campaign });
    const rejection = authenticate(signed, allowedSigners) as Authenticated<RejectionV1>;
    // Recorded before it is signalled: it must hold also where no workflow is running.
    recordRejection({ ledger, campaign }, rejection);
  } catch (error) {
    throw error instanceof InputError ? new InputError(`The rejection was refused: ${error.message}`) : error;
  }
  for (const { name, phase } of ledger.plans.heads(campaign.id))
    if (phase !== 'closed') await ask(project, 'reject', { campaign: campaign.id, plan: name }, signed);
  return { ...(await wait(project, campaign.id)), rejected: targets.length };
}
