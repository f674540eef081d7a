// Pauses and resumes a campaign, or the whole series that it belongs to.
import { InputError } from '../../../core/index.ts';
import { ask } from '../../../engine/launcher.ts';
import type { Project } from '../project.ts';
import { seriesAround } from '../queries/series-status.ts';
import { follow, wait } from './follow.ts';
import { campaignsOf } from './series.ts';

async function tellCampaign(project: Project, id: string, isPaused: boolean): Promise<void> {
  const { campaigns } = project.ledger;
  const tell = isPaused ? 'pause' : 'resume';
  // A campaign on another worker can only be told.
  if (!campaigns.find(id)) return ask(project, 'tell', id, tell);
  // A parked campaign takes note only when it is resumed.
  const until = (): boolean =>
    !!(campaigns.get(id).end ?? campaigns.get(id).problem) || campaigns.get(id).isPaused === isPaused;
  await follow(project, id, { tell, until, request: (engine) => engine('tell', id, tell) });
  if (!isPaused) await wait(project, id);
}

async function setPaused(project: Project, id: string | undefined, paused: boolean): Promise<void> {
  const series = seriesAround(project, id);
  if (!series) {
    const campaign = project.campaign(id);
    if (campaign.end) throw new InputError(`Campaign ${campaign.id} has ended`);
    return tellCampaign(project, campaign.id, paused);
  }
  project.ledger.series.update(series.id, { paused });
  await ask(project, 'driveSeries', series.id, project.env);
  for (const campaign of campaignsOf(project, series)) await tellCampaign(project, campaign, paused);
}

/** Opens, rebuilds, reminds and expires nothing until `resume`. It holds for the campaign's whole series. */
export const pause = (project: Project, id?: string): Promise<void> => setPaused(project, id, true);

export const resume = (project: Project, id?: string): Promise<void> => setPaused(project, id, false);
