import type { BurnDownKey } from '../../api/queries/burn-down.ts';
import { seriesNamed, seriesStatus } from '../../api/queries/series-status.ts';
import { status } from '../../api/queries/status.ts';
import type { Session } from '../session.ts';
import { type CampaignView, printCampaign } from './campaign.ts';
import type { BurnDownFormat } from './series.ts';

const load = () => Promise.all([import('./series.ts'), import('../../api/queries/burn-down.ts')]);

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
