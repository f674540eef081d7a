import { InputError } from '../../../core/errors.ts';
import { idMatches } from '../../../core/model/ids.ts';
import type { FileFindings, Finding, Remediation } from '../../../core/model/records.ts';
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
    if (match)
      yield {
        campaign,
        ...match,
        remediation: match.finding.remediations.find((remediation) => idMatches(remediation.id, id)),
      };
  }
}

export const unknownId = ({ root }: Project, id: string): InputError =>
  new InputError(`No campaign, plan, finding or remediation of ${root} has the id ${id}`);

export function locateId(project: Project, id: string): Located {
  for (const located of occurrencesOf(project, id)) return located;
  throw unknownId(project, id);
}
