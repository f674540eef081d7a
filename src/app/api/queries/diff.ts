import { unifiedDiff } from '../../../core/text/unified-diff.ts';
import { render } from '../../../plans/render.ts';
import type { Project } from '../project.ts';
import { findPlan, type Selection, select } from '../selection.ts';

/** The patch that approving this selection of the plan would apply. */
export function diff(project: Project, token: string, selection: Selection = {}): string {
  const version = findPlan(project, token);
  return render(project.ledger.plans.load(version.digest), select(project, version, selection))
    .map(unifiedDiff)
    .join('');
}
