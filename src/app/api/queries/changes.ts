// Shows a plan as a patch, and what differs between two of its versions.
import type { Edit, Fix, PlanContent } from '../../../core/index.ts';
import { InputError, indexBy, LIMITS, Lines, NO_BYTES, tokenOf } from '../../../core/index.ts';
import { unifiedDiff } from '../../../core/text/unified-diff.ts';
import { render } from '../../../plans/render.ts';
import { withNeeds } from '../../../plans/selection.ts';
import type { Project } from '../project.ts';
import { findPlan, type Selection, select } from '../selection.ts';
import { type FindingRow, list } from './findings.ts';

const CONTEXT_LINES = 3;

/** What differs between two versions of a plan. Fixes that read the same in both are left out. */
export interface PlanChanges {
  plan: string;
  since: string;
  /** Fixes that are new, stand among other lines, or have become unsafe. */
  changed: FindingRow[];
  /** Fixes that have left the plan, each with its outcome. */
  left: FindingRow[];
  /** How many others have only shifted, with the lines around them. */
  shifted: number;
  /** The patch of the changed fixes that read differently, with those that they need. */
  diff: string;
}

/** Gives what a patch shows of a fix, line numbers apart. */
function viewerOf({ files }: PlanContent): (fix: Fix) => string {
  const linesByPath = new Map<string, Lines>();
  const viewOf = ({ path, start, end, text }: Edit): string[] => {
    const lines = linesByPath.getOrInsertComputed(path, () => new Lines(files.get(path)?.bytes ?? NO_BYTES));
    const from = lines.startOf(Math.max(0, lines.indexAt(start) - CONTEXT_LINES));
    const to = lines.startOf(lines.indexAt(end) + 1 + CONTEXT_LINES);
    const before = lines.slice(Math.max(from, start - LIMITS.anchorLength), start);
    return [path, before, lines.slice(start, end), text, lines.slice(end, Math.min(to, end + LIMITS.anchorLength))];
  };
  // A later round's offsets address text that earlier fixes write.
  return ({ edits, operations, round }) => JSON.stringify([round ? edits : edits.map(viewOf), operations]);
}

/** What a person who saw the version `since` has not seen of the version `token`. */
export function changesSince(project: Project, token: string, since: string): PlanChanges {
  const { plans } = project.ledger;
  const now = findPlan(project, token);
  const seen = findPlan(project, since);
  if (now.head.name !== seen.head.name) throw new InputError(`${since} is not a version of the plan ${now.head.name}`);
  const plan = plans.load(now.digest);
  const oldPlan = plans.load(seen.digest);
  const view = viewerOf(plan);
  const oldView = viewerOf(oldPlan);
  const left = indexBy(oldPlan.fixes, ({ n }) => n);
  const changed: number[] = [];
  const unseen: number[] = [];
  let shifted = 0;
  for (const fix of plan.fixes) {
    const old = left.get(fix.n);
    left.delete(fix.n);
    const isSeen = old && oldView(old) === view(fix);
    if (!isSeen) unseen.push(fix.n);
    if (!isSeen || old.held !== fix.held) changed.push(fix.n);
    else if (fix.edits.some(({ start }, at) => start !== old.edits[at]?.start)) shifted++;
  }
  const rowsOf = (numbers: number[]): FindingRow[] => list(project, { campaign: now.head.campaign, numbers });
  const diff = render(plan, withNeeds(plan.fixes, unseen)).map(unifiedDiff).join('');
  const current = tokenOf({ name: now.head.name, digest: now.digest });
  return { plan: current, since, changed: rowsOf(changed), left: rowsOf([...left.keys()]), shifted, diff };
}

/** The patch that approving this selection of the plan would apply. */
export function diff(project: Project, token: string, selection: Selection = {}): string {
  const version = findPlan(project, token);
  return render(project.ledger.plans.load(version.digest), select(project, version, selection))
    .map(unifiedDiff)
    .join('');
}
