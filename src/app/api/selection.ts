// Finds the plan that a token names, and the fixes that a person has selected from it.
import type { FixSelector, FixSet } from '../../core/index.ts';
import { counted, InputError, numbersOf, planNameOf, some, tokenOf } from '../../core/index.ts';
import { selectsAll } from '../../plans/matching.ts';
import { readyFixes, withNeeds } from '../../plans/selection.ts';
import type { Head } from '../../platform/ledger/plans.ts';
import type { Project } from './project.ts';
import { matcherFor, matchingFindings, matchingNumbers, resolveShapes } from './queries/findings.ts';

export interface Selection extends FixSelector {
  /** Also take the fixes that were relocated without their producer's confirmation. */
  unsafe?: boolean;
}

export type PlanVersion = { head: Head; digest: string };

/** What to tell someone whose token no longer works. */
export function currentOffer(head: Head): string {
  if (head.phase === 'closed') return 'Nothing of that plan waits for a decision any more.';
  return `The plan's token is now ${tokenOf(head)}.`;
}

/** The version that a token names. A plan's name alone stands for its current version. */
export function findPlan({ ledger }: Project, token: string): PlanVersion {
  const head = ledger.plans.findHead(planNameOf(token));
  if (!head) throw new InputError(`There is no plan ${token}. \`remedy status\` shows the tokens that wait.`);
  const digest = token === head.name ? head.digest : ledger.plans.digestOf(token);
  if (!digest) throw new InputError(`${token} is not a token of that plan. ${currentOffer(head)}`);
  return { head, digest };
}

/** An id that was typed must be in the plan as typed: otherwise another correction than the one meant could land. */
function checkIds(project: Project, campaign: string, selection: Selection, planned: FixSet): void {
  const offered = [...matchingFindings(project, campaign, { ids: selection.ids })]
    .filter(({ finding }) => planned.has(finding.n))
    .flatMap(({ finding }) => [finding.id, finding.remediations[0]?.id ?? '']);
  const unknown = matcherFor(project, selection).withoutOneMatch(offered);
  const advice = '`remedy show` says why; `remedy run --id` plans an unsafe fix.';
  if (unknown.length) throw new InputError(`${some(unknown)} does not name one fix of this plan. ${advice}`);
}

/** The numbers of the selected fixes, with all that they need. */
export function select(project: Project, { head, digest }: PlanVersion, selection: Selection): Set<number> {
  const fixes = project.ledger.plans.fixes(digest);
  const planned = new Set(numbersOf(fixes));
  if (selection.ids?.length) checkIds(project, head.campaign, selection, planned);
  const eligible = selection.unsafe || selection.ids?.length ? planned : readyFixes(fixes);
  const resolved = resolveShapes(project, [digest], selection);
  const named = selectsAll(selection) ? planned : matchingNumbers(project, head.campaign, resolved);
  const matching = [...named].filter((n) => planned.has(n));
  const selected = withNeeds(
    fixes,
    matching.filter((n) => eligible.has(n)),
  );
  if (selected.size || !planned.size) return selected;
  if (!matching.length) throw new InputError('The selection matches no fix of the plan');
  throw new InputError(`That selects only ${counted(matching.length, 'unsafe fix')}. Pass --unsafe to take them.`);
}
