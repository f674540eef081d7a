// Joins the ledger's events and Temporal's into one timeline.
import type { FindingState, LedgerEvent } from '../../../core/index.ts';
import { compareText, messageOf, planNameOf, SetupError } from '../../../core/index.ts';
import { campaignWorkflowId, remediationWorkflowId } from '../../../core/model/temporal.ts';
import { ask, ensureEngine } from '../../../engine/launcher.ts';
import type { Project } from '../project.ts';
import { occurrencesOf, unknownId } from './lookup.ts';

/** For a finding, an event also says what it did to that finding. */
export interface HistoryEvent extends Partial<FindingState> {
  at: string;
  source: 'ledger' | 'temporal';
  type: string;
  summary: string;
  workflowId: string;
  /** The workflow's page in Temporal's Web UI. */
  url?: string;
  data?: Record<string, unknown>;
}

type Scope = { events: (LedgerEvent & Partial<FindingState>)[]; workflowIds: string[] };

const workflowOf = ({ campaign, plan }: LedgerEvent): string =>
  plan ? remediationWorkflowId(plan) : campaignWorkflowId(campaign);

function scopeOf(project: Project, id: string | undefined): Scope {
  const { campaigns, plans, events } = project.ledger;
  if (id === undefined || campaigns.find(id)) {
    const campaign = project.campaign(id).id;
    const names = plans.heads(campaign).map(({ name }) => name);
    const workflowIds = [campaignWorkflowId(campaign), ...names.map(remediationWorkflowId)];
    return { events: events.after(campaign), workflowIds };
  }
  const head = plans.findHead(planNameOf(id));
  const ofPlan = head && events.after(head.campaign).filter(({ plan }) => plan === head.name);
  if (ofPlan) return { events: ofPlan, workflowIds: [remediationWorkflowId(head.name)] };

  const occurrences = [...occurrencesOf(project, id)];
  if (!occurrences.length) throw unknownId(project, id);
  const own = occurrences.flatMap(({ campaign, finding }) => {
    const moves = events.ofFinding(campaign.id, finding.n);
    // The gates that ran while its bytes were on disk are part of its story too.
    const statusAt = ({ id: at }: LedgerEvent) => moves.findLast((move) => move.id < at && move.status)?.status;
    const gates = events.after(campaign.id).filter(({ type }) => type.startsWith('gate-'));
    return [...moves, ...gates.filter((event) => statusAt(event) === 'in-review')];
  });
  const planned = occurrences.flatMap(({ campaign, finding }) =>
    plans.heads(campaign.id).filter(({ name }) => plans.everHeld(name, finding.n)),
  );
  const workflowIds = planned.map(({ name }) => remediationWorkflowId(name));
  return { events: own.sort((a, b) => a.id - b.id), workflowIds };
}

/**
 * The timeline of a campaign, plan, finding or remediation: the ledger's events and Temporal's own.
 * It starts the engine to ask Temporal. Where that fails, the ledger's events are still returned.
 */
export async function history(project: Project, id?: string): Promise<HistoryEvent[]> {
  const { events, workflowIds } = scopeOf(project, id);
  const timeline = events.map((event): HistoryEvent => {
    const { at, type, summary, data, outcome, reason, status } = event;
    return { at, source: 'ledger', type, summary, workflowId: workflowOf(event), outcome, reason, status, data };
  });
  try {
    const { webUi, namespace } = await ensureEngine(project);
    for (const workflowId of workflowIds) {
      for (const event of await ask(project, 'history', workflowId)) timeline.push({ ...event, source: 'temporal' });
    }
    for (const event of timeline)
      event.url = webUi && `${webUi}/namespaces/${namespace}/workflows/${encodeURIComponent(event.workflowId)}`;
  } catch (error) {
    if (!(error instanceof SetupError)) throw error;
    project.notify(`Temporal's events are left out. ${messageOf(error)}`);
  }
  return timeline.sort((a, b) => compareText(a.at, b.at));
}
