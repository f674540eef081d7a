// Follows a campaign while the engine works on it: `wait` and `cancel`, and the waiting of every other command.
import { SetupError } from '../../../core/index.ts';
import { RemoteError } from '../../../core/rpc.ts';
import { type Engine, EngineGone, engineIn } from '../../../engine/control.ts';
import { ask, ensureEngine } from '../../../engine/launcher.ts';
import type { WorkflowRef } from '../../../engine/workflow-client.ts';
import { requireRoom } from '../../../platform/files/disk-reserve.ts';
import { hasLasted } from '../../../remediation/retries.ts';
import { campaignState, isBusy } from '../../../remediation/state.ts';
import type { Project } from '../project.ts';
import { liveReviews } from '../queries/reviews.ts';
import { type CampaignSummary, retriesAffecting, status } from '../queries/status.ts';

const FAILURES_WITHOUT_PROGRESS = 5;

export interface Watch<T> {
  /** Sees that the work runs. It is repeated with a new engine, and after a silence. */
  drive(engine: Engine): Promise<unknown>;
  /** A message whose answer is waited for. It is sent again if the engine ends first. */
  request?(engine: Engine, isRepeated: boolean): Promise<unknown>;
  /** Called at each change of the ledger, until it returns something. */
  look(isAnswered: boolean): T | undefined;
}

/** Looks at the ledger whenever the engine says that it has changed. It starts an engine whenever there is none. */
export async function watch<T>(project: Project, { drive, request, look }: Watch<T>): Promise<T> {
  const { home, ledger } = project;
  let isAnswered = !request;
  let isRepeated = false;
  const withOneEngine = async (): Promise<T> => {
    requireRoom(home);
    await ensureEngine(project);
    using calls = new DisposableStack();
    const engine = engineIn(home, calls.adopt(new AbortController(), (open) => open.abort()).signal);
    await drive(engine);
    const answered = isAnswered
      ? undefined
      : request?.(engine, isRepeated).then(() => {
          isAnswered = true;
        });
    isRepeated = true;
    for (let seen = -1; ; ) {
      const count = await Promise.race([engine('nextChange', seen), ...(isAnswered ? [] : [answered])]);
      const result = look(isAnswered);
      if (result !== undefined) return result;
      requireRoom(home);
      if (count === seen) await drive(engine);
      seen = count ?? seen;
    }
  };

  for (let failures = 0; ; failures++) {
    const progress = ledger.events.lastId();
    try {
      return look(isAnswered) ?? (await withOneEngine());
    } catch (error) {
      if (!(error instanceof EngineGone || error instanceof RemoteError)) throw error;
      if (ledger.events.lastId() !== progress) failures = 0;
      if (failures < FAILURES_WITHOUT_PROGRESS) continue;
      if (!(error instanceof EngineGone)) throw error;
      throw new SetupError(`The engine keeps ending at one step. See engine.log in ${home}`);
    }
  }
}

export interface Following extends Pick<Watch<unknown>, 'request'> {
  /** The events after this one are reported. By default, those from now on. */
  since?: number;
  /** A message that can be repeated, and is whenever the campaign is driven. */
  tell?: 'cancel' | 'pause' | 'resume';
  /** While the request is unanswered, the failing steps of other plans do not end the wait. */
  plan?: string;
  until(): boolean;
}

export function isAtRest({ ledger }: Project, id: string): boolean {
  const campaign = ledger.campaigns.get(id);
  return !isBusy(campaignState(ledger, campaign)) && !campaign.isVerifying;
}

/** Reports a campaign's events until a condition holds, or until a step that it waits for keeps failing. */
export function follow(project: Project, campaign: string, following: Following): Promise<CampaignSummary> {
  const { ledger, env } = project;
  const { request, tell, plan, until } = following;
  const startedAt = new Date().toISOString();
  let seen = following.since ?? ledger.events.lastId();
  let hasRetried = false;
  const isHeldUp = (isAnswered: boolean): boolean =>
    retriesAffecting(project, campaign, isAnswered ? undefined : plan).some(
      (retry) => retry.at > startedAt && hasLasted(retry),
    );

  return watch(project, {
    request,
    async drive(engine) {
      await engine('drive', campaign, env);
      if (tell) await engine('tell', campaign, tell);
      // Whoever gives a command may just have mended the fault.
      if (!hasRetried)
        for (const retry of retriesAffecting(project, campaign)) await engine('retryNow', retry.campaign);
      hasRetried = true;
    },
    look(isAnswered) {
      const isOver = (): boolean => (isAnswered && until()) || isHeldUp(isAnswered);
      const summary = ledger.snapshot(() => (isOver() ? status(project, campaign) : undefined));
      for (const event of ledger.events.after(campaign, seen)) {
        project.onProgress(event);
        seen = event.id;
      }
      return summary;
    },
  });
}

/**
 * Follows a campaign until it ends or needs a person. Its waiting plans are first compared with the checkout again,
 * and what is parked is resumed. With no id, the reviews that earlier campaigns still have open are looked at too.
 */
export async function wait(project: Project, id?: string): Promise<CampaignSummary> {
  const { id: campaign, end, problem } = project.campaign(id);
  const reviews = id === undefined ? liveReviews(project.ledger, project.root) : [];
  for (const earlier of new Set(reviews.map((review) => review.campaign)))
    if (earlier !== campaign) await wait(project, earlier);

  const resting = project.ledger.plans.heads(campaign).filter((head) => head.phase === 'waiting' || head.problem);
  const refs: WorkflowRef[] = resting.map(({ name }) => ({ campaign, plan: name }));
  if (problem && !end) refs.push({ campaign });
  const revalidate = (engine: Engine): Promise<unknown> => Promise.all(refs.map((ref) => engine('revalidate', ref)));
  const until = (): boolean => isAtRest(project, campaign);
  return follow(project, campaign, { request: refs.length ? revalidate : undefined, until });
}

/** Returns once Temporal holds the request. */
export async function requestCancel(project: Project, campaign: string): Promise<void> {
  await ask(project, 'drive', campaign, project.env);
  await ask(project, 'tell', campaign, 'cancel');
}

/** Stops a campaign. A landing in progress is rolled back; what has landed stays. */
export async function cancel(project: Project, id?: string): Promise<CampaignSummary> {
  const campaign = project.campaign(id).id;
  const until = (): boolean => project.campaign(campaign).end !== null && isAtRest(project, campaign);
  return follow(project, campaign, { tell: 'cancel', until });
}
