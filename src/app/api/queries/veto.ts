import type { Outcome } from '../../../core/model/lifecycle.ts';
import type { Project } from '../project.ts';
import { locateId } from './lookup.ts';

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
  return {
    campaign: campaign.id,
    findingId: finding.id,
    path: finding.path,
    vetoed: outcome === 'vetoed',
    outcome,
    reason,
    events: events
      .ofFinding(campaign.id, finding.n)
      .map(({ at, type, summary, outcome }) => ({ at, type, summary, outcome })),
  };
}
