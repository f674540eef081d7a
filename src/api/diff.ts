import { render } from '../planning/render.ts';
import { unifiedDiff } from '../regions/diff.ts';
import { findPlan, type Selection, select } from './plans.ts';
import type { Project } from './project.ts';

/** The patch that approving this selection of the plan would apply. */
export function diff(project: Project, token: string, selection: Selection = {}): string {
  const version = findPlan(project, token);
  return render(project.ledger.plans.load(version.digest), select(project, version, selection))
    .map(unifiedDiff)
    .join('');
}
