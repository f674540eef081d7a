import { InputError } from '../contracts/errors.js';
import { tokenOf } from '../contracts/ids.js';
import type { Fix } from '../contracts/records.js';
import { render } from '../planning/render.js';
import { withNeeds } from '../planning/selection.js';
import { unifiedDiff } from '../regions/diff.js';
import { type FindingRow, list } from './findings.js';
import { findPlan } from './plans.js';
import type { Project } from './project.js';

/** What differs between two versions of a plan. Fixes that are the same in both are left out. */
export interface PlanChanges {
  plan: string;
  since: string;
  /** Fixes that are new, have moved, or have become unsafe. */
  changed: FindingRow[];
  /** Fixes that have left the plan, each with its outcome. */
  left: FindingRow[];
  /** The patch of the changed fixes, with those that they need. */
  diff: string;
}

const substanceOf = ({ edits, operations, held }: Fix): string =>
  JSON.stringify([edits.map(({ path, start, end, text }) => [path, start, end, text]), operations, held]);

/** What a person who saw the version `since` has not seen of the version `token`. */
export function changesSince(project: Project, token: string, since: string): PlanChanges {
  const { plans } = project.ledger;
  const [now, seen] = [findPlan(project, token), findPlan(project, since)];
  if (now.head.name !== seen.head.name) throw new InputError(`${since} is not a version of the plan ${now.head.name}`);
  const plan = plans.load(now.digest);
  const old = new Map(plans.fixes(seen.digest).map((fix) => [fix.n, substanceOf(fix)]));
  const changed = plan.fixes.filter((fix) => old.get(fix.n) !== substanceOf(fix)).map(({ n }) => n);
  for (const { n } of plan.fixes) old.delete(n);
  const rowsOf = (numbers: number[]): FindingRow[] => list(project, { campaign: now.head.campaign, numbers });
  return {
    plan: tokenOf({ name: now.head.name, digest: now.digest }),
    since,
    changed: rowsOf(changed),
    left: rowsOf([...old.keys()]),
    diff: render(plan, withNeeds(plan.fixes, changed)).map(unifiedDiff).join(''),
  };
}
