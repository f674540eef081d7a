import { render } from '../planning/render.js';
import { unifiedDiff } from '../regions/diff.js';
import { findPlan, type Selection, select } from './plans.js';
import type { Project } from './project.js';

/** The patch that approving this selection of the plan would apply. */
export function diff(project: Project, token: string, selection: Selection = {}): string {
  const version = findPlan(project, token);
  return render(project.ledger.plans.load(version.digest), select(project, version, selection))
    .map(unifiedDiff)
    .join('');
}
