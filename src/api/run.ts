import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import type { Config } from '../contracts/config.js';
import { InputError } from '../contracts/errors.js';
import { repositoryIdOf } from '../identity/repository.js';
import { ensureEngine } from '../runtime/launcher.js';
import { campaignFolder } from '../settings/home.js';
import { follow, isAtRest } from './follow.js';
import type { Project } from './project.js';
import { type ReportInput, spoolReports } from './spool.js';
import type { CampaignSummary } from './status.js';

/** Each option takes the place of its twin in remedy.config.json. Paths are relative to the project's folder. */
export interface RunOptions extends Omit<Config, '$schema'> {
  reports?: ReportInput[];
  /** Called once the campaign exists, so that it can be cancelled while this call waits. */
  onStart?: (campaign: string) => void;
}

/** Starts a campaign and follows it until its plan waits for a decision. Nothing is written to the repository. */
export async function run(
  project: Project,
  { reports = [], onStart, ...options }: RunOptions = {},
): Promise<CampaignSummary> {
  const { ledger, home, root, directory } = project;
  const id = `c${randomBytes(5).toString('hex')}`;
  const folder = campaignFolder(home, id);
  try {
    const spooled = await spoolReports(reports, directory, path.join(folder, 'reports'));
    await ensureEngine(project);
    const flags: Config = { ...options, paths: project.fromRoot(options.paths) };
    ledger.campaigns.add({
      id,
      root,
      repository: repositoryIdOf(root),
      request: { directory: path.relative(root, directory), reports: spooled, flags },
    });
  } catch (error) {
    fs.rmSync(folder, { recursive: true, force: true });
    throw error;
  }
  onStart?.(id);
  const summary = await follow(project, id, { since: 0, until: () => isAtRest(project, id) });
  if (summary.state === 'invalid') throw new InputError(summary.problems.join('\n'));
  return summary;
}
