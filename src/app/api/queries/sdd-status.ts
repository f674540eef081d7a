import { Cycle, type TaskState } from '../../../agents/spec-driven/cycle/state.ts';
import type { AgendaLine, AgendaTask, FinalCheck, Halt, Outcome } from '../../../core/index.ts';
import { HALTS, InputError } from '../../../core/index.ts';
import type { Campaign } from '../../../platform/ledger/campaigns.ts';
import type { Project } from '../project.ts';
import type { CampaignSummary } from './status.ts';
import { status } from './status.ts';

export interface CycleSummary extends CampaignSummary {
  halt?: Halt;
  lines: (AgendaLine & { outcome?: Outcome; reason?: string; specOutcome?: Outcome })[];
  tasks: (AgendaTask & TaskState)[];
  batches: string[][];
  finalCheck?: FinalCheck;
}

/** The named spec-driven campaign, or this repository's latest. */
export function cycleCampaign(project: Project, id?: string): Campaign {
  const candidates = id ? [project.campaign(id)] : project.ledger.campaigns.ofCheckout(project.root);
  const campaign = candidates.find(({ request }) => request.sdd);
  if (campaign) return campaign;
  throw new InputError(
    id ? `${id} was not started by \`remedy sdd fix\`` : 'Start a cycle with `remedy sdd fix` first',
  );
}

/** Where a cycle stands: its plan's lines, its tasks and its halt. It reads the ledger and starts nothing. */
export function sddStatus(project: Project, id?: string): CycleSummary {
  const { ledger } = project;
  return ledger.snapshot(() => {
    const campaign = cycleCampaign(project, id);
    const cycle = new Cycle(ledger, campaign.id);
    const { lines = [], tasks = [], batches = [] } = cycle.agenda ?? {};
    const [numbers, states, { reopenedBy }] = [cycle.numbers(), ledger.events.findingStates(campaign.id), cycle];
    const updates = cycle.specUpdates();
    const withOutcome = (line: AgendaLine): CycleSummary['lines'][number] => {
      const n = numbers.get(line.findingId);
      const { outcome, reason } = n === undefined ? { outcome: undefined, reason: undefined } : states.of(n);
      const update = updates.get(line.label);
      const specOutcome = update === undefined ? outcome : states.of(update).outcome;
      const isAboutSpec = line.specFile || line.action === 'spec';
      return { ...line, outcome, reason, specOutcome: isAboutSpec ? specOutcome : undefined };
    };
    return {
      ...status(project, campaign.id),
      halt: HALTS.find((halt) => campaign.problem?.startsWith(halt)),
      lines: lines.map(withOutcome),
      tasks: tasks.map((task) => ({ ...task, ...(reopenedBy ? cycle.stateOf(task) : { state: 'planned' }) })),
      batches,
      finalCheck: cycle.finalCheck,
    };
  });
}
