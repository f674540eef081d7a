// Finds a finding or a remediation by its id, in any of the repository's campaigns.
import type { FileFindings, Finding, Outcome, Remediation } from '../../../core/index.ts';
import { InputError, idMatches } from '../../../core/index.ts';
import type { Campaign } from '../../../platform/ledger/campaigns.ts';
import type { Project } from '../project.ts';
import { matchingFindings } from './findings.ts';

export interface Located {
  campaign: Campaign;
  fileFindings: FileFindings;
  finding: Finding;
  /** Set when the id is a remediation's. */
  remediation?: Remediation;
}

/** A finding or remediation in each of this repository's campaigns that holds it, the latest first. */
export function* occurrencesOf(project: Project, id: string): Generator<Located> {
  for (const campaign of project.ledger.campaigns.ofCheckout(project.root)) {
    const matches = [...matchingFindings(project, campaign.id, { ids: [id] })];
    if (new Set(matches.map(({ finding }) => finding.id)).size > 1)
      throw new InputError(`Several ids begin with ${id}. Give more of it.`);
    const match = matches.at(-1);
    const remediation = match?.finding.remediations.find((each) => idMatches(each.id, id));
    if (match) yield { campaign, ...match, remediation };
  }
}

export const unknownId = ({ root }: Project, id: string): InputError =>
  new InputError(`No campaign, plan, finding or remediation of ${root} has the id ${id}`);

export function locateId(project: Project, id: string): Located {
  for (const located of occurrencesOf(project, id)) return located;
  throw unknownId(project, id);
}

export interface Veto {
  campaign: string;
  findingId: string;
  path: string;
  vetoed: boolean;
  outcome: Outcome;
  /** Names the check or gate, and goes on with what it printed. */
  reason: string | null;
  /** What happened to the fix, in order. */
  events: { at: string; type: string; summary: string; outcome?: Outcome }[];
}

/** Why a fix stands where it does in its latest campaign. It reads the ledger and starts nothing. */
export function whyVetoed(project: Project, id: string): Veto {
  const { campaign, finding } = locateId(project, id);
  const { events } = project.ledger;
  const { outcome, reason = null } = events.findingStates(campaign.id).of(finding.n);
  const { n, id: findingId, path } = finding;
  const all = events.ofFinding(campaign.id, n);
  const story = all.map(({ at, type, summary, outcome }) => ({ at, type, summary, outcome }));
  return { campaign: campaign.id, findingId, path, vetoed: outcome === 'vetoed', outcome, reason, events: story };
}
