// Starts a campaign, from reports and tools or from proposed fixes.
import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { type CampaignRequest, type Config, InputError, type OnStart } from '../../../core/index.ts';
import { ensureEngine } from '../../../engine/launcher.ts';
import { toolsForBareRun } from '../../../findings/detection.ts';
import { type SimpleFix, SimpleFixSchema } from '../../../findings/reports/formats/simple.ts';
import { repositoryOf } from '../../../platform/identity/repository.ts';
import { campaignFolder } from '../../../platform/settings/home.ts';
import { configure } from '../../../platform/settings/settings.ts';
import type { Project } from '../project.ts';
import { type FindingRow, list } from '../queries/findings.ts';
import type { CampaignSummary } from '../queries/status.ts';
import { follow, isAtRest } from './follow.ts';
import { type ReportInput, spoolReports } from './spool.ts';

/** Each option takes the place of its twin in remedy.config.json. Paths are relative to the project's folder. */
export interface RunOptions extends Omit<Config, '$schema'> {
  reports?: ReportInput[];

  onStart?: OnStart;
}

type Start = Pick<RunOptions, 'reports' | 'onStart'> &
  Pick<CampaignRequest, 'flags' | 'undo' | 'detected' | 'sdd'> & { directory?: string };

/** Records a campaign of any kind, and follows it until it needs a person or ends. */
export async function start(project: Project, { reports = [], onStart, ...request }: Start): Promise<CampaignSummary> {
  const { ledger, home, root, directory } = project;
  const id = `c${randomBytes(5).toString('hex')}`;
  const folder = campaignFolder(home, id);
  try {
    const spooled = await spoolReports(reports, directory, path.join(folder, 'reports'));
    await ensureEngine(project);
    const whole = { directory: path.relative(root, directory), reports: spooled, ...request };
    ledger.campaigns.add({ id, root, repository: repositoryOf(ledger, root), request: whole });
  } catch (error) {
    fs.rmSync(folder, { recursive: true, force: true });
    throw error;
  }
  onStart?.(id);
  const summary = await follow(project, id, { since: 0, until: () => isAtRest(project, id) });
  if (summary.state === 'invalid') throw new InputError(summary.problems.join('\n'));
  return summary;
}

/** A rejection that cannot be honoured must stop the run, or its fix would be offered again. */
async function readDecisions(project: Project, flags: Config, options: Config): Promise<void> {
  const fileOf = (key: 'decisions' | 'signers'): string | undefined =>
    options[key] && path.resolve(flags[key] ? project.directory : project.root, options[key]);
  const file = fileOf('decisions');
  if (!file) return;
  const { problems } = await (await import('./exchange.ts')).importFile(project, file, fileOf('signers'));
  if (problems.length) throw new InputError([`${file} cannot be honoured:`, ...problems].join('\n'));
}

/** Starts a campaign and follows it until its plan waits for a decision. Nothing is written to the repository. */
export async function run(project: Project, given: RunOptions = {}): Promise<CampaignSummary> {
  const { reports, onStart, ...options } = given;
  const flags = { ...options, paths: project.fromRoot(options.paths) };
  const inForce = configure(project.home, project.root, { directory: '', flags }).options;
  if (inForce.repos) throw new InputError('A list of repositories is run with `runOver`');
  if (inForce.every && reports?.length)
    throw new InputError('A report cannot be made again, so --every needs --scan or --fixer in its place');
  await readDecisions(project, flags, inForce);
  const detected = reports?.length ? undefined : toolsForBareRun(project, inForce);
  if (inForce.every) return (await import('./series.ts')).runEvery(project, options, onStart);
  return start(project, { reports, onStart, flags, detected });
}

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
