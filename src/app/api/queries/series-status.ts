// Finds a series, and says where each of its repositories stands.
import { InputError, OUTCOMES, type OutcomeCounts, type RepositoryRun, type Series, sum } from '../../../core/index.ts';
import type { Project } from '../project.ts';
import { liveReviews } from './reviews.ts';
import { status } from './status.ts';

export interface RepositorySummary {
  repository: string;
  /** On this worker, as it is now. On another, as it was when its campaign first needed a person. */
  state: RepositoryRun['state'] | 'queued';
  campaign?: string;
  /** The task queue of the worker that holds it. */
  worker?: string;
  hasFailed: boolean;
  plans: string[];
  outcomes: OutcomeCounts;
  /** How many reviews are open, from this round or an earlier one. Unknown for another worker's repository. */
  openReviews?: number;
  problems: string[];
}

export interface SeriesSummary {
  series: string;
  /** The same id, for scripts that read `campaign` from `run`. */
  campaign: string;
  state: 'running' | 'paused' | 'waiting' | 'done' | 'cancelled';
  every?: string;
  plans: string[];
  outcomes: OutcomeCounts;
  repositories: RepositorySummary[];
}

/** The series that an id names. With no id: the list that was last run from here, unless a campaign has been since. */
export function seriesNamed({ ledger, root }: Project, id?: string): Series | undefined {
  if (id !== undefined) return ledger.series.find(id);
  const series = ledger.series.latestOf(root);
  const [latest] = series?.isList ? ledger.campaigns.ofCheckout(root) : [];
  const isOvertaken = latest && !latest.request.series && latest.startedAt > (series?.orderedAt ?? '');
  return series?.isList && !isOvertaken ? series : undefined;
}

/** The same, or else the series that a campaign belongs to. */
export const seriesAround = (project: Project, id?: string): Series | undefined =>
  seriesNamed(project, id) ?? project.ledger.series.find(project.campaign(id).request.series ?? '');

export function findSeries(project: Project, id?: string): Series {
  const series = seriesAround(project, id);
  if (!series) throw new InputError(`${project.campaign(id).id} was started with neither --repos nor --every`);
  return series;
}

function summaryOf(project: Project, repository: string, run?: RepositoryRun): RepositorySummary {
  const { state = 'queued', campaign, taskQueue: worker, hasFailed = false, plans = [], outcomes = {} } = run ?? {};
  const recorded: RepositorySummary = { repository, state, campaign, worker, hasFailed, plans, outcomes, problems: [] };
  if (campaign && project.ledger.campaigns.find(campaign)) {
    const now = status(project, campaign);
    const openReviews = liveReviews(project.ledger, now.root).length;
    const unexplained = hasFailed && !now.problems.length ? [`\`remedy history ${campaign}\` has the cause`] : [];
    const state = now.state === 'done' && openReviews ? 'waiting' : now.state;
    const problems = [...now.problems, ...unexplained];
    return { ...recorded, state, plans: now.plans, outcomes: now.outcomes, openReviews, problems };
  }
  const advice = `\`remedy status ${campaign}\` on the worker ${worker} has the cause`;
  const problem = campaign ? advice : 'Its worker did not answer';
  return { ...recorded, problems: hasFailed ? [problem] : [] };
}

/** Where each repository of a series stands. It reads the ledger and starts nothing. */
export function seriesStatus(project: Project, id?: string): SeriesSummary {
  return project.ledger.snapshot(() => {
    const series = findSeries(project, id);
    const runs = project.ledger.series.lastRuns(series.id);
    const repositories = series.repositories.map((entry, position) => summaryOf(project, entry, runs.get(position)));
    const totals = OUTCOMES.map((outcome) => [outcome, sum(repositories.map((each) => each.outcomes[outcome] ?? 0))]);
    const atRest = repositories.some(({ state }) => state === 'waiting') ? 'waiting' : 'done';
    return {
      series: series.id,
      campaign: series.id,
      state: series.cancelled ? 'cancelled' : series.paused ? 'paused' : series.round ? 'running' : atRest,
      every: series.cancelled ? undefined : series.schedule?.every,
      plans: repositories.flatMap(({ plans }) => plans),
      outcomes: Object.fromEntries(totals.filter(([, count]) => count)),
      repositories,
    };
  });
}
