// The commands that start a campaign: `run` and `undo`.
import { type Config, InputError } from '../../../core/index.ts';
import { readConfig } from '../../../platform/settings/settings.ts';
import * as api from '../../api/commands/run.ts';
import * as undoing from '../../api/commands/undo.ts';
import { cancellable, reportsNamed, showAndDecide } from '../deciding.ts';
import { exitOfApproval } from '../exit.ts';
import type { Session } from '../session.ts';
import { printCampaign } from '../views/campaign.ts';

export async function run(session: Session, names: string[], flags: Config): Promise<number> {
  const { project } = session;
  if (flags.repos ?? readConfig(project.root).repos) {
    if (names.length)
      throw new InputError('A report is about one repository, so --repos needs --scan or --fixer in its place');
    const { runOver } = await import('../../api/commands/series.ts');
    const { printSeries } = await import('../views/series.ts');
    return printSeries(session, await runOver(project, flags));
  }
  const options = { ...flags, reports: reportsNamed(names) };
  const summary = await cancellable(session, (onStart) => api.run(project, { ...options, onStart }));
  return showAndDecide(session, summary);
}

type UndoFlags = undoing.UndoOptions & { plan?: boolean };
export async function undo(session: Session, campaign: string | undefined, flags: UndoFlags): Promise<number> {
  const { project } = session;
  if (flags.plan) return showAndDecide(session, await undoing.planUndo(project, { ...flags, campaign }));
  const summary = await cancellable(session, (onStart) => undoing.undo(project, { ...flags, campaign, onStart }));
  printCampaign(session, summary, { details: false, next: summary.result !== 'landed' });
  return exitOfApproval(summary);
}
