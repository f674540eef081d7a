// Checks a spec-driven repository, and says where a cycle stands.
import { Cycle, type TaskState } from '../../../agents/spec-driven/cycle/state.ts';
import type { FindingV1, Outcome, RemediationV1, Severity } from '../../../core/index.ts';
import { HALTS, InputError } from '../../../core/index.ts';
import type { AgendaLine, AgendaTask, FinalCheck, Halt } from '../../../core/model/spec-driven.ts';
import { recordsOf } from '../../../findings/export/unplanned.ts';
import { faultsOf, reportedFault } from '../../../findings/specs/check.ts';
import { changedSince, openSpecTree } from '../../../findings/specs/tree.ts';
import { pathMatcher } from '../../../plans/matching.ts';
import type { Campaign } from '../../../platform/ledger/campaigns.ts';
import type { Project } from '../project.ts';
import { type CampaignSummary, status } from './status.ts';

export interface SddCheckOptions {
  /** The source files that changed since this revision must have a header. The uncommitted ones by default. */
  since?: string;
  /** Only the findings in these files, folders or globs. Every source file among them must have a header. */
  paths?: readonly string[];
}

export interface SddCheckResult {
  tickets: number;
  findings: { rule: string; severity: Severity; path: string; line?: number; message: string; fix?: string }[];
  /** The findings as records, then the remediations of those that have one: a report that `run` can read. */
  records(): (FindingV1 | RemediationV1)[];
}

/** Checks a spec-driven repository's specs, tickets, trackers and headers. It changes nothing and starts no engine. */
export function sddCheck(project: Project, { since, paths = [] }: SddCheckOptions = {}): SddCheckResult {
  const { root, ledger } = project;
  const tree = openSpecTree(root);
  const isAsked = pathMatcher(paths.length ? (project.fromRoot(paths) ?? []) : ['.']);
  const named = paths.length ? tree.paths.filter(isAsked) : [];
  if (paths.length && !named.length) throw new InputError(`There is no file in ${paths.join(', ')}`);
  const faults = faultsOf(tree, new Set([...changedSince(root, since), ...named])).filter(({ path }) => isAsked(path));
  return {
    tickets: tree.tickets.length,
    findings: faults.map(({ line, fix, sets: _sets, ...fault }) => ({ ...fault, line: line?.number, fix: fix?.title })),
    records() {
      const records = recordsOf(ledger, root, faults.map(reportedFault));
      // A remediation record cannot create a file. `sdd fix` takes that fix from the check itself.
      const remediations = records.flatMap((each) => each.remediation() ?? []).filter(({ operations }) => !operations);
      return [...records.map(({ finding }) => finding), ...remediations];
    },
  };
}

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
  if (id) throw new InputError(`${id} was not started by \`remedy sdd fix\``);
  throw new InputError('Start a cycle with `remedy sdd fix` first');
}

/** Where a cycle stands: its plan's lines, its tasks and its halt. It reads the ledger and starts nothing. */
export function sddStatus(project: Project, id?: string): CycleSummary {
  const { ledger } = project;
  return ledger.snapshot(() => {
    const campaign = cycleCampaign(project, id);
    const cycle = new Cycle(ledger, campaign.id);
    const { lines = [], tasks = [], batches = [] } = cycle.agenda ?? {};
    const numbers = cycle.numbers();
    const states = ledger.events.findingStates(campaign.id);
    const { reopenedBy } = cycle;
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
