// The commands that drive a campaign or a series: `wait`, `cancel`, `pause`, `resume` and `retry`.
import * as following from '../../api/commands/follow.ts';
import * as pausing from '../../api/commands/pause.ts';
import * as sweeping from '../../api/commands/series.ts';
import { seriesAround, seriesNamed } from '../../api/queries/series-status.ts';
import { EXIT, exitOfCampaign } from '../exit.ts';
import type { Session } from '../session.ts';
import { printCampaign } from '../views/campaign.ts';
import { printSeries } from '../views/series.ts';
import { printStatus } from './status.ts';

export async function wait(session: Session, id?: string): Promise<number> {
  const series = seriesNamed(session.project, id);
  if (series) return printSeries(session, await sweeping.waitForSeries(session.project, series.id));
  const summary = await following.wait(session.project, id);
  printCampaign(session, summary);
  return exitOfCampaign(summary);
}

export async function cancel(session: Session, id?: string): Promise<number> {
  const { project } = session;
  const series = seriesAround(project, id);
  const isNamed = !!seriesNamed(project, id);
  // One repository of a list can be cancelled alone, but a schedule would only start it again.
  const cancelled = series && (isNamed || !series.isList) && (await sweeping.cancelSeries(project, series.id));
  if (cancelled && isNamed) {
    printSeries(session, cancelled);
    return EXIT.done;
  }
  const summary = await following.cancel(project, id);
  printCampaign(session, summary, { details: false, next: false });
  return ['planning', 'landing', 'parked'].includes(summary.state) ? EXIT.halted : EXIT.done;
}

export async function pause(session: Session, id?: string): Promise<void> {
  await pausing.pause(session.project, id);
  await printStatus(session, id, { details: false, next: false });
}

export async function resume(session: Session, id?: string): Promise<void> {
  await pausing.resume(session.project, id);
  await printStatus(session, id, { details: false, next: true });
}

export const retry = async (session: Session, id?: string): Promise<number> =>
  printSeries(session, await sweeping.retry(session.project, id));
