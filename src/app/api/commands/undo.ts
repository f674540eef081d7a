// Takes back the fixes that a campaign has landed.
import { counted, InputError, type OnStart, OUTCOMES, type Selector, some } from '../../../core/index.ts';
import { packSelection } from '../../../plans/selection.ts';
import type { Campaign } from '../../../platform/ledger/campaigns.ts';
import type { Project } from '../project.ts';
import { list, matcherFor, matchingFindings, matchingNumbers } from '../queries/findings.ts';
import { type CampaignSummary, status } from '../queries/status.ts';
import { type ApprovalSummary, approve } from './approve.ts';
import { start } from './run.ts';

const SHOWN_PROBLEMS = 20;

export interface UndoOptions extends Selector {
  campaign?: string;
  /** Commands that must pass afterwards. The campaign's own do not run: they may demand the very fixes that go. */
  gates?: string[];
  /** Called once the undo's own campaign exists, so that it can be cancelled while this call waits. */
  onStart?: OnStart;
}

/** The undone campaign as it stands afterwards. `plans` also holds the undo's token while that needs more approvers. */
export interface UndoSummary extends CampaignSummary {
  /** The campaign that did the undoing. */
  undo: string;
  /** `landed` only when every selected fix was taken back. */
  result: ApprovalSummary['result'];
}

function landedFixes(project: Project, { id }: Campaign, selector: Selector): Set<number> {
  const { events, campaigns } = project.ledger;
  const states = events.findingStates(id);
  const isApplied = (n: number): boolean => states.of(n).outcome === 'applied';
  if (selector.ids?.length) {
    const landed = [...matchingFindings(project, id, { ids: selector.ids })].flatMap(({ finding }) =>
      isApplied(finding.n) ? [finding.id, finding.remediations[0]?.id ?? ''] : [],
    );
    const unknown = matcherFor(project, selector).withoutOneMatch(landed);
    if (unknown.length) throw new InputError(`${some(unknown)} does not name one landed fix of campaign ${id}`);
  }
  const selected = new Set(matchingNumbers(project, id, selector).filter(isApplied));
  if (selected.size) return selected;
  if (states.counts().applied) throw new InputError(`The selection matches no landed fix of campaign ${id}`);
  const hasLanded = (each: Campaign) => !each.request.undo && events.findingStates(each.id).counts().applied;
  const other = campaigns.ofCheckout(project.root).find(hasLanded);
  throw new InputError(`Campaign ${id} has nothing to undo.${other ? ` The latest that has is ${other.id}.` : ''}`);
}

/** Starts a campaign that takes landed fixes back, and leaves its plan waiting for approval. Nothing is written. */
export function planUndo(project: Project, options: UndoOptions = {}): Promise<CampaignSummary> {
  const original = project.campaign(options.campaign);
  if (original.root !== project.root)
    throw new InputError(`${original.id} is a campaign for ${original.root}. Undo it there, or pass -C.`);
  if (original.request.undo)
    throw new InputError(`${original.id} is an undo. To land its fixes again, run them again.`);
  if (project.ledger.reviews.ofCampaign(original.id).length)
    throw new InputError(`The fixes of ${original.id} were merged from branches. Take them back with \`git revert\`.`);
  const undo = { campaign: original.id, selection: packSelection(landedFixes(project, original, options)) };
  const { approvers, quorum } = original.request.flags;
  const deciders = { ...(approvers && { approvers }), ...(quorum && { quorum }) };
  const flags = { ...deciders, scanners: [], fixers: [], gates: options.gates ?? [] };
  return start(project, { flags, undo, onStart: options.onStart });
}

/** Takes back what a campaign landed, keeping later edits. It signs an approval of that, as `approve` does. */
export async function undo(project: Project, options: UndoOptions = {}): Promise<UndoSummary> {
  const original = project.campaign(options.campaign).id;
  const planned = await planUndo(project, { ...options, campaign: original });
  const [token] = planned.plans;
  const done = token ? await approve(project, token) : { ...planned, result: 'incomplete' as const };
  const outcomes = OUTCOMES.filter((outcome) => done.outcomes[outcome] && outcome !== 'ready' && outcome !== 'applied');
  const left = outcomes.length ? list(project, { campaign: planned.campaign, outcomes }) : [];
  const problems = left.slice(0, SHOWN_PROBLEMS).map((row) => `${row.path}:${row.line} ${row.rule}: ${row.reason}`);
  const heading = `${counted(left.length, 'fix')} could not be taken back; \`remedy list ${planned.campaign}\` has all.`;
  if (left.length) problems.unshift(heading);
  const summary = status(project, original);
  const result = done.result === 'landed' && left.length ? 'incomplete' : done.result;
  const plans = [...done.plans, ...summary.plans];
  return { ...summary, plans, problems: [...problems, ...done.problems], undo: planned.campaign, result };
}
