// What the campaign's own workflow does for splits and reviews.

import { InputError } from '../core/errors.ts';
import type { Admission, Queue, Turn } from '../core/model/review.ts';
import { unprotected } from '../remediation/review/build.ts';
import { pollOf } from '../remediation/review/facts.ts';
import { otherReviews, refreshKnown } from '../remediation/review/known.ts';
import { worktreeOf } from '../remediation/review/place.ts';
import { Stage } from '../remediation/review/remote.ts';
import { isPassing, optionsOf } from '../remediation/review/tending.ts';
import { prepareWorktree } from '../remediation/review/worktree.ts';
import { countFinished, isPaused, unfinishedPlans } from '../remediation/state.ts';
import { record, type Step } from '../remediation/step.ts';
import { Admitter } from './shares/opener.ts';
import { rememberOwners, requireCodeOwners } from './shares/owners.ts';
import { ensureQueue } from './shares/queue.ts';

function refuse({ ledger, campaign }: Step, error: Error): void {
  ledger.campaigns.end(campaign.id, error instanceof InputError ? 'invalid' : 'halted', error.message);
}

/** Ends a review campaign before anything is scanned unless its branches are isolated, and makes its worktree. */
export async function establishIsolation(step: Step): Promise<void> {
  const { campaign } = step;
  const { review, once } = optionsOf(step);
  if (campaign.intake || campaign.end || campaign.request.undo || !(review || once)) return;
  try {
    if (!review) throw new InputError('--once needs --review');
    const stage = await Stage.of(step);
    const { defaultBranch } = stage.venue;
    if (once && !stage.forge) throw new InputError('--once keeps its state on a forge, and this repository has none');
    if (!(await stage.checkIsolation())) {
      throw new InputError(
        `Review mode is refused: ${unprotected(defaultBranch)}.\nProtect the branch; or run without --review, and sign with \`remedy approve PLAN --branch\`.`,
      );
    }
    if (!stage.forge)
      record(step, {
        type: 'local-review',
        key: `local ${campaign.id}`,
        summary: 'There is no forge, so the branches stay in this repository',
      });
    await prepareWorktree(step, await stage.base());
    rememberOwners(step, worktreeOf(step.home, campaign.id));
  } catch (error) {
    step.signal.throwIfAborted();
    if (!isPassing(error)) throw error;
    refuse(step, error);
  }
}

/** Ends a campaign that could not be split before its scan, which may take long. */
export function checkOwners(step: Step): void {
  const { end, intake, request } = step.ledger.campaigns.get(step.campaign.id);
  if (end || intake || request.undo || request.sdd || !optionsOf(step).split?.includes('owner')) return;
  try {
    requireCodeOwners(step);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    refuse(step, error);
  }
}

/** Whether the campaign's plans come out of a queue. */
export function isQueued(step: Step): boolean {
  if (step.campaign.request.sdd) return false;
  const { review, split, maxFixes, maxFiles } = optionsOf(step);
  return !!(step.ledger.memos.get('queue', step.campaign.id) || review || split?.length || maxFixes || maxFiles);
}

async function admitQueued(step: Step, { waiting, finished }: Queue): Promise<number | undefined> {
  const { ledger, campaign } = step;
  const { review } = optionsOf(step);
  if (review && (waiting || finished < 0)) await refreshKnown(step);
  return ledger.transaction(() => {
    const queue = ledger.memos.get<Queue>('queue', campaign.id) as Queue;
    return new Admitter(step, queue, review ? otherReviews(step) : []).admit();
  });
}

/** Opens as many queued shares as there is room for, and names the plans that need a workflow. */
export async function admitPlans(step: Step, paused?: boolean): Promise<Admission> {
  const { ledger, campaign } = step;
  if (campaign.end || !campaign.intake) return { plans: [] };
  if (paused !== undefined && paused !== isPaused(ledger, campaign)) {
    ledger.memos.set('paused', campaign.id, paused);
    record(step, { type: paused ? 'paused' : 'resumed', summary: `The campaign was ${paused ? 'paused' : 'resumed'}` });
  }
  let milliseconds: number | undefined;
  let queue: Queue | undefined;
  try {
    queue = ensureQueue(step);
    milliseconds = queue && (await admitQueued(step, queue));
  } catch (error) {
    step.signal.throwIfAborted();
    if (!isPassing(error)) throw error;
    if (!queue || queue.finished < 0) {
      refuse(step, error);
      return { plans: [] };
    }
    record(step, { type: 'queue-held', key: `queue ${campaign.id} ${error.message}`, summary: error.message });

    ledger.memos.set('queue', campaign.id, { ...queue, finished: countFinished(ledger, campaign.id) });
    if (optionsOf(step).once) throw error;
    milliseconds = pollOf(optionsOf(step));
  }
  const isQuiet = !ledger.landings.unfinished(campaign.id).length && !ledger.memos.get<Turn>('turn', campaign.id)?.plan;
  return { plans: unfinishedPlans(ledger, campaign.id), milliseconds, isQuiet };
}
