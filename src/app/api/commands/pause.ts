import { InputError } from '../../../core/errors.ts';
import { ask } from '../../../engine/launcher.ts';
import { isPaused } from '../../../remediation/state.ts';
import type { Project } from '../project.ts';
import { seriesAround } from '../queries/series-status.ts';
import { follow, wait } from './follow.ts';
import { campaignsOf } from './series.ts';

async function signalCampaign(project: Project, id: string, paused: boolean): Promise<void> {
  const { ledger } = project;
  const send = (): Promise<void> => ask(project, 'pause', id, paused);
  // One on another worker can only be told.
  if (!ledger.campaigns.find(id)) return send();
  const isTold = (): boolean => !!ledger.campaigns.get(id).end || isPaused(ledger, ledger.campaigns.get(id)) === paused;
  await follow(project, id, { nudge: send, until: isTold });
  if (!paused) await wait(project, id);
}

async function setPaused(project: Project, id: string | undefined, paused: boolean): Promise<void> {
  const series = seriesAround(project, id);
  if (!series) {
    const campaign = project.campaign(id);
    if (campaign.end) throw new InputError(`Campaign ${campaign.id} has ended`);
    return signalCampaign(project, campaign.id, paused);
  }
  project.ledger.series.update(series.id, { paused });
  await ask(project, 'conduct', series.id, project.env);
  for (const campaign of campaignsOf(project, series)) await signalCampaign(project, campaign, paused);
}

/** Opens, regenerates, reminds and expires nothing until `resume`. It holds for the campaign's whole series. */
export const pause = (project: Project, id?: string): Promise<void> => setPaused(project, id, true);

export const resume = (project: Project, id?: string): Promise<void> => setPaused(project, id, false);
