import { setTimeout as sleep } from 'node:timers/promises';
import { SetupError } from '../../../core/errors.ts';
import { ask, ensureEngine } from '../../../engine/launcher.ts';
import { requireRoom } from '../../../platform/files/disk-reserve.ts';
import { isVerifying } from '../../../remediation/state.ts';
import type { Project } from '../project.ts';
import { liveReviews } from '../queries/reviews.ts';
import { type CampaignSummary, stateOf, status } from '../queries/status.ts';

const FIRST_POLL_MS = 5;
const SLOWEST_POLL_MS = 100;
const DRIVE_EVERY_MS = 1000;
const RESTARTS_WITHOUT_PROGRESS = 5;

export interface Following {
  /** Events after this one are reported. Those from now on, by default. */
  since?: number;
  /** Repeated each second until the wait is over, so that a lost message is sent again. */
  nudge?: () => Promise<unknown>;
  until: () => boolean;
}

export function isAtRest(project: Project, campaign: string): boolean {
  const state = stateOf(project, project.campaign(campaign));
  return state !== 'planning' && state !== 'landing' && !isVerifying(project.ledger, campaign);
}

/** Keeps a campaign running, and reports its events, until a condition on the ledger holds. */
export async function follow(project: Project, campaign: string, following: Following): Promise<CampaignSummary> {
  const { ledger } = project;
  let seen = following.since ?? ledger.events.lastId();
  let drivenAt = 0;
  const enginesTried = new Set<number>();
  for (let pause = FIRST_POLL_MS; ; pause = Math.min(pause * 1.03, SLOWEST_POLL_MS)) {
    const summary = ledger.snapshot(() => (following.until() ? status(project, campaign) : undefined));
    for (const event of ledger.events.after(campaign, seen)) {
      project.onProgress(event);
      seen = event.id;
      enginesTried.clear();
    }
    if (summary) return summary;
    if (Date.now() - drivenAt >= DRIVE_EVERY_MS) {
      requireRoom(project.home);
      if (enginesTried.add((await ensureEngine(project)).pid).size > RESTARTS_WITHOUT_PROGRESS) {
        throw new SetupError(`The engine keeps ending at one step of ${campaign}. See engine.log in ${project.home}`);
      }
      await ask(project, 'drive', campaign, project.env);
      await following.nudge?.();
      drivenAt = Date.now();
    }
    await sleep(pause);
  }
}

/**
 * Follows a campaign until it ends or needs a person. Its waiting plans are first compared with the checkout again.
 * With no id, the reviews that earlier campaigns still have open are looked at too.
 */
export async function wait(project: Project, id?: string): Promise<CampaignSummary> {
  const { plans } = project.ledger;
  const campaign = project.campaign(id).id;
  const reviews = id === undefined ? liveReviews(project.ledger, project.root) : [];
  for (const earlier of new Set(reviews.map((review) => review.campaign)))
    if (earlier !== campaign) await wait(project, earlier);
  const since = project.ledger.events.lastId();
  const waiting = plans.heads(campaign).filter(({ phase }) => phase === 'waiting');
  const unanswered = (): string[] =>
    waiting
      .filter(({ name, offers }) => plans.head(name).phase === 'waiting' && plans.head(name).offers === offers)
      .map(({ name }) => name);
  return follow(project, campaign, {
    since,
    nudge: () => Promise.all(unanswered().map((name) => ask(project, 'signal', name))),
    until: () => !unanswered().length && isAtRest(project, campaign),
  });
}

/** Returns once Temporal holds the request. */
export async function requestCancel(project: Project, campaign: string): Promise<void> {
  await ask(project, 'drive', campaign, project.env);
  await ask(project, 'cancel', campaign);
}

/** Stops a campaign. A landing in progress is rolled back; what has landed stays. */
export async function cancel(project: Project, id?: string): Promise<CampaignSummary> {
  const campaign = project.campaign(id).id;
  return follow(project, campaign, {
    nudge: () => ask(project, 'cancel', campaign),
    until: () => project.campaign(campaign).end !== null && isAtRest(project, campaign),
  });
}
