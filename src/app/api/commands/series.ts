// Starts, follows, retries and cancels a series: one order for many repositories, or on a schedule.
import path from 'node:path';
import { isUrl, readRepositoryList } from '../../../campaigns/series/list.ts';
import { beginRound, campaignIdOf } from '../../../campaigns/series/sweep.ts';
import { type Config, canonicalHash, counted, InputError, type OnStart, type Series } from '../../../core/index.ts';
import { ask } from '../../../engine/launcher.ts';
import { configure } from '../../../platform/settings/settings.ts';
import type { Project } from '../project.ts';
import { findSeries, type SeriesSummary, seriesStatus } from '../queries/series-status.ts';
import { type CampaignSummary, status } from '../queries/status.ts';
import { cancel, follow, isAtRest, wait, watch } from './follow.ts';

const DEFAULT_WINDOW = 4;
const MAY_BE_OPEN = ['planning', 'waiting', 'landing', 'parked'];

/** The series that these options order. It is not stored yet. */
export function orderOf(project: Project, given: Config): Series {
  const { root, directory, home } = project;
  const { options } = configure(home, root, { directory: '', flags: given });
  const { repos: _repos, every: _every, window: _window, ...flags } = given;
  const list = options.repos && path.resolve(given.repos ? directory : root, options.repos);
  const repositories = list ? readRepositoryList(list) : [root];
  if (list && options.decisions)
    throw new InputError('Decisions are for one repository, so --decisions cannot go with --repos');
  if (options.once && options.every)
    throw new InputError('--once leaves the schedule to its runner, so it cannot go with --every');
  if (!flags.review && repositories.some(isUrl))
    throw new InputError(
      `${list} lists URLs, which needs --review: fixes would otherwise land in a clone that nobody sees`,
    );
  if (!list) flags.paths = project.fromRoot(flags.paths);
  const order = { repositories, directory: list ? '' : path.relative(root, directory), flags };
  const id = `s${canonicalHash(order).slice(0, 10)}`;
  const known = project.ledger.series.find(id);
  const earlier = known?.cancelled ? undefined : known;
  const isRescheduled = options.every && options.every !== earlier?.schedule?.every;
  const schedule = isRescheduled ? { every: String(options.every), since: Date.now() } : earlier?.schedule;
  const window = options.window ?? DEFAULT_WINDOW;
  const orderedAt = new Date().toISOString();
  return { ...order, id, root, orderedAt, isList: !!list, window, schedule, round: earlier?.round };
}

/** Keeps a series running, and reports each repository, until its round has ended or it is paused. */
function followSeries(project: Project, id: string): Promise<SeriesSummary> {
  const { series } = project.ledger;
  const round = series.get(id).round?.id;
  let seen = 0;
  return watch(project, {
    drive: (engine) => engine('driveSeries', id, project.env),
    look() {
      const { round: now, paused, cancelled, repositories } = series.get(id);
      const total = counted(repositories.length, 'repository');
      const ended = round ? series.runsOf(id, round, seen) : [];
      for (const { position, state } of ended)
        project.notify(`${repositories[position]}: ${state} (${++seen} of ${total})`);
      return !now || now.id !== round || paused || cancelled ? seriesStatus(project, id) : undefined;
    },
  });
}

/** Follows the round in progress, then looks again at each campaign of the series that waits on this worker. */
export async function waitForSeries(project: Project, id: string): Promise<SeriesSummary> {
  await followSeries(project, id);
  for (const campaign of campaignsOf(project, project.ledger.series.get(id)))
    if (project.ledger.campaigns.find(campaign)) await wait(project, campaign);
  return seriesStatus(project, id);
}

function order(project: Project, options: Config): string {
  const series = orderOf(project, options);
  for (const { id, root, schedule } of project.ledger.series.live())
    if (schedule && series.schedule && root === series.root && id !== series.id)
      project.notify(
        `Series ${id}, with another list or other flags, scans here too. \`remedy cancel ${id}\` ends it.`,
      );
  project.ledger.series.put(series);
  beginRound(project.ledger, series.id);
  return series.id;
}

/** Starts a campaign in each repository that `repos` lists, and waits until each needs a person or has ended. */
export const runOver = (project: Project, options: Config): Promise<SeriesSummary> =>
  followSeries(project, order(project, options));

/** Starts the first campaign of a schedule in this repository, and follows it as `run` does. */
export async function runEvery(project: Project, options: Config, onStart?: OnStart): Promise<CampaignSummary> {
  const { ledger } = project;
  const series = order(project, options);
  const campaign = campaignIdOf({ series, round: ledger.series.get(series).round?.id ?? '', position: 0 });
  await watch(project, {
    drive: (engine) => engine('driveSeries', series, project.env),
    look: () => ledger.campaigns.find(campaign) ?? (ledger.series.get(series).round ? undefined : 'over'),
  });
  if (!ledger.campaigns.find(campaign))
    throw new InputError(`The scan did not start. See engine.log in ${project.home}`);
  onStart?.(campaign);
  const until = (): boolean => isAtRest(project, campaign) && !ledger.series.get(series).round;
  const summary = await follow(project, campaign, { since: 0, until });
  if (summary.state !== 'invalid') return summary;
  // An order that is refused now would be refused every time.
  await cancelSeries(project, series);
  throw new InputError(status(project, campaign).problems.join('\n'));
}

/** Runs the repositories that failed again. */
export function retry(project: Project, id?: string): Promise<SeriesSummary> {
  const series = findSeries(project, id);
  const failed = [...project.ledger.series.lastRuns(series.id).values()].filter(({ hasFailed }) => hasFailed);
  if (series.cancelled || series.paused)
    throw new InputError(`${series.id} is ${series.cancelled ? 'cancelled' : 'paused'}`);
  if (series.round) throw new InputError(`${series.id} is still running. \`remedy wait ${series.id}\` follows it.`);
  const positions = failed.map(({ position }) => position);
  if (failed.length) beginRound(project.ledger, series.id, positions);
  return followSeries(project, series.id);
}

/** The series' campaigns that may still be open, on any worker. */
export function campaignsOf({ ledger }: Project, { id, round, repositories }: Series): string[] {
  const visited = ledger.series.runs(id).flatMap((run) => (MAY_BE_OPEN.includes(run.state) && run.campaign) || []);
  const idAt = (position: number): string => campaignIdOf({ series: id, round: round?.id ?? '', position });
  const current = round ? [...repositories.keys()].map(idAt) : [];
  return [...new Set([...visited, ...current])].filter((campaign) => !ledger.campaigns.find(campaign)?.end);
}

/** Ends the schedule and cancels the series' campaigns. Their pull requests stay as they are. */
export async function cancelSeries(project: Project, id: string): Promise<SeriesSummary> {
  const { ledger } = project;
  ledger.series.update(id, { cancelled: true });
  await ask(project, 'driveSeries', id, project.env);
  const campaigns = campaignsOf(project, ledger.series.get(id));
  for (const campaign of campaigns) await ask(project, 'tell', campaign, 'cancel');
  for (const campaign of campaigns.filter((each) => ledger.campaigns.find(each))) await cancel(project, campaign);
  return seriesStatus(project, id);
}
