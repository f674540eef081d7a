import type { BurnDownKey } from '../../api/burn-down.js';
import { seriesNamed, seriesStatus } from '../../api/series-status.js';
import { status } from '../../api/status.js';
import type { Session } from '../session.js';
import { type CampaignView, printCampaign } from './campaign.js';
import type { BurnDownFormat } from './series.js';

const load = () => Promise.all([import('./series.js'), import('../../api/burn-down.js')]);

/** Prints where a campaign or a series stands. A scheduled campaign comes with its burn-down. */
export async function printStatus(session: Session, id: string | undefined, view?: CampaignView): Promise<void> {
  const { project } = session;
  const series = seriesNamed(project, id);
  const summary = series ? undefined : status(project, id);
  if (summary) await printCampaign(session, summary, view);
  if (!series && !summary?.series) return;
  const [{ burnDownText, printSeries }, { burnDown }] = await load();
  if (series) await printSeries(session, seriesStatus(project, series.id));
  const progress = view || session.json ? undefined : burnDown(project, { campaign: id });
  if (progress && progress.rounds.length > 1) console.log(`\n${burnDownText(progress)}`);
}

export async function printBurnDown(
  session: Session,
  campaign: string | undefined,
  { by, format }: { by?: BurnDownKey; format?: BurnDownFormat },
): Promise<void> {
  const [{ burnDownText }, { burnDown }] = await load();
  const progress = burnDown(session.project, { by, campaign });
  await session.print(progress, () => burnDownText(progress, format));
}
