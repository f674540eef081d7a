import { type SimpleFix, SimpleFixSchema } from '../../../findings/reports/formats/simple.ts';
import type { Project } from '../project.ts';
import { type FindingRow, list } from '../queries/findings.ts';
import type { CampaignSummary } from '../queries/status.ts';
import { run } from './run.ts';

export { type SimpleFix, SimpleFixSchema };

export interface ProposalSummary extends CampaignSummary {
  /** The proposed fixes, each with its outcome: `ready`, or why not. */
  findings: FindingRow[];
}

/** Starts a campaign that plans these fixes and no others. They land together unless they are `independent`. */
export async function propose(
  project: Project,
  fixes: readonly SimpleFix[],
  { independent }: { independent?: boolean } = {},
): Promise<ProposalSummary> {
  const together = independent || fixes.length === 1 ? undefined : 'proposal';
  const named = fixes.map((fix) => ({ ...fix, rule: fix.rule ?? 'proposal', group: fix.group ?? together }));
  const rules = [...new Set(named.map(({ rule }) => rule))];
  const reports = [{ name: 'the proposal', content: JSON.stringify(named) }];
  // The settings say what a sweep takes up and when. A proposal is neither narrowed nor repeated by them.
  const unbound = { paths: [], ids: [], fixers: [], changed: false, every: undefined, repos: undefined };
  const summary = await run(project, { reports, rules, ...unbound });
  return { ...summary, findings: list(project, { campaign: summary.campaign, rules }) };
}
