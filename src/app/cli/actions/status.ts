// The `status` command: where a campaign or a series stands, and its burn-down.
import type { BurnDownKey } from '../../api/queries/burn-down.ts';
import { seriesNamed, seriesStatus } from '../../api/queries/series-status.ts';
import * as api from '../../api/queries/status.ts';
import type { Session } from '../session.ts';
import { table } from '../terminal.ts';
import { type CampaignView, describeOutcomes, printCampaign } from '../views/campaign.ts';
import type { BurnDownFormat } from '../views/series.ts';

const loadSeries = () => Promise.all([import('../views/series.ts'), import('../../api/queries/burn-down.ts')]);

/** A scheduled campaign comes with its burn-down, unless a view is given. */
export async function printStatus(session: Session, id: string | undefined, view?: CampaignView): Promise<void> {
  const { project } = session;
  const series = seriesNamed(project, id);
  const summary = series ? undefined : api.status(project, id);
  if (summary) printCampaign(session, summary, view);
  if (!series && !summary?.series) return;
  const [{ burnDownText, printSeries }, { burnDown }] = await loadSeries();
  if (series) printSeries(session, seriesStatus(project, series.id));
  const progress = view || session.json ? undefined : burnDown(project, { campaign: id });
  if (progress && progress.rounds.length > 1) console.log(`\n${burnDownText(progress)}`);
}

type Flags = { all?: boolean; by?: BurnDownKey; format?: BurnDownFormat };

export async function status(session: Session, campaign: string | undefined, flags: Flags): Promise<void> {
  const { all, by, format } = flags;
  const project = session.reading();
  if (by || format) {
    const [{ burnDownText }, { burnDown }] = await loadSeries();
    const progress = burnDown(project, { by, campaign });
    return session.print(progress, () => burnDownText(progress, format));
  }
  if (!all) return printStatus(session, campaign);
  const summaries = api.campaigns(project);
  const columns = ['campaign', 'started', 'state', 'findings'].map((heading) => ({ heading }));
  const rows = summaries.map((each) => [each.campaign, each.startedAt, each.state, describeOutcomes(each.outcomes)]);
  session.print(summaries, () => table(columns, rows));
}
