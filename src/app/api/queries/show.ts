// Looks up one record of any kind by its id.
import { type FindingV1, planNameOf, type RemediationStatus, tokenOf } from '../../../core/index.ts';
import type { FindingState, PlanHeader, Remediation, Safety } from '../../../core/model/records.ts';
import type { RemediationProgress, ShownRemediation } from '../../../findings/export/wire.ts';
import { findingV1, remediationV1 } from '../../../findings/export/wire.ts';
import type { Project } from '../project.ts';
import { findPlan } from '../selection.ts';
import { type Located, locateId } from './lookup.ts';
import { type CampaignSummary, status } from './status.ts';

/** A finding as it stands in its latest campaign, with each of its corrections. */
export interface FindingDetail extends FindingState {
  campaign: string;
  tool: string;
  message: string;
  line: number;
  finding: FindingV1;
  corrections: { safety: Safety; title?: string; remediation: ShownRemediation }[];
}

export type Shown =
  | { kind: 'campaign'; record: CampaignSummary }
  | { kind: 'plan'; record: PlanHeader & { token: string; digest: string; current: boolean } }
  | { kind: 'finding'; record: FindingV1; detail: FindingDetail }
  | { kind: 'remediation'; record: ShownRemediation; detail: FindingDetail }
  | { kind: 'bytes'; record: Buffer };

function progressOf({ ledger }: Project, located: Located, status: RemediationStatus): RemediationProgress {
  const { campaign, finding } = located;
  const approval = ledger.events.ofFinding(campaign.id, finding.n).findLast((event) => event.type === 'approved');
  const toRevision = ledger.events.ofType(campaign.id, 'revalidated').at(-1)?.data.toRevision;
  const fromRevision = campaign.intake?.commit;
  return {
    status,
    // An approval that did not land is spent, and binds nothing any more.
    approvedBy: status === 'in-review' || status === 'merged' ? approval?.data.by : undefined,
    revalidation: fromRevision && toRevision ? { fromRevision, toRevision } : undefined,
  };
}

function detailOf(project: Project, located: Located): FindingDetail {
  const { campaign, fileFindings, finding } = located;
  const states = project.ledger.events.findingStates(campaign.id);
  const state = states.of(finding.n);
  const offered = progressOf(project, located, state.status);
  const alternative: RemediationProgress = { status: state.status === 'merged' ? 'superseded' : 'proposed' };
  const correctionOf = (each: Remediation, index: number): FindingDetail['corrections'][number] => {
    const remediation = remediationV1({ ...located, blobs: project.ledger.blobs }, each, index ? alternative : offered);
    return { safety: each.safety, title: each.title, remediation };
  };
  return {
    ...state,
    campaign: campaign.id,
    tool: finding.tool,
    message: finding.message,
    line: finding.line + states.lineShift(finding.n),
    finding: findingV1(campaign, fileFindings, finding),
    corrections: finding.remediations.map(correctionOf),
  };
}

/** One record whole: a campaign, a plan, a finding, a remediation, or a saved file by its digest. */
export function show(project: Project, id: string): Shown {
  const { campaigns, plans, blobs } = project.ledger;
  if (campaigns.find(id)) return { kind: 'campaign', record: status(project, id) };
  if (plans.findHead(planNameOf(id))) {
    const { head, digest } = findPlan(project, id);
    const token = tokenOf({ name: head.name, digest });
    return { kind: 'plan', record: { token, digest, current: digest === head.digest, ...plans.header(digest) } };
  }
  const bytes = blobs.find(id);
  if (bytes) return { kind: 'bytes', record: bytes };
  const located = locateId(project, id);
  const detail = detailOf(project, located);
  const record = detail.corrections.find(({ remediation }) => remediation.id === located.remediation?.id)?.remediation;
  return record ? { kind: 'remediation', record, detail } : { kind: 'finding', record: detail.finding, detail };
}
