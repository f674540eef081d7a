// One look at a review, which decides what its workflow does next.

import { required } from '../../core/collections.ts';
import { HOUR_MS, millisecondsOf } from '../../core/duration.ts';
import { sha256 } from '../../core/hash.ts';
import type { Config } from '../../core/model/config.ts';
import { tokenOf } from '../../core/model/ids.ts';
import { type Due, NO_SETUP, type Presentation, type Review } from '../../core/model/review.ts';
import { suppressedFixes } from '../../plans/suppression.ts';
import type { PullRequest } from '../../platform/forges/forge.ts';
import { signedFixes } from '../decide/approval.ts';
import { isPaused } from '../state.ts';
import { configurationOf, record, type Step } from '../step.ts';
import { reviewerOf, signerOf } from './acceptance.ts';
import { attemptKey } from './build.ts';
import { obeyCommands } from './commands.ts';
import { isOwnCommit } from './commits.ts';
import { findingKeys, fixesShown, pollOf } from './facts.ts';
import { endReview, setProblem } from './lifecycle.ts';
import { markerText } from './marker.ts';
import { FOREIGN_COMMIT, moveLocalBranch } from './publish.ts';
import { Stage } from './remote.ts';
import { Thread } from './thread.ts';

const RETRY = 'It is tried again on the next base, after an hour, or at `remedy wait`.';
const END: Due = { action: 'end' };

type Sighting = Pick<PullRequest, 'state' | 'head' | 'mergeCommit'>;

class Inspection {
  private readonly step: Step;
  private readonly name: string;
  private readonly stage: Stage;
  private readonly isAsked: boolean;
  private readonly options: Config;
  private pull?: PullRequest;
  private thread?: Thread;

  /** @param isAsked a person is waiting for the answer, so what has failed is tried again */
  constructor(step: Step, name: string, stage: Stage, isAsked: boolean) {
    this.step = step;
    this.name = name;
    this.stage = stage;
    this.isAsked = isAsked;
    this.options = configurationOf(step).options;
  }

  private get review(): Review {
    return this.step.ledger.reviews.get(this.name);
  }

  private get title(): string {
    return this.review.pull?.url ?? this.review.branch;
  }

  private wait(...sooner: number[]): Due {
    return { action: 'wait', milliseconds: Math.min(pollOf(this.options), ...sooner) };
  }

  /** With no forge, merging the branch is a merge however it is done, and deleting it closes the review. */
  private async lookAtBranch({ head, base: from }: Presentation, base: string): Promise<Sighting> {
    const { git } = this.stage;
    const tip = await git.commitOf(`refs/heads/${this.review.branch}`);
    const last = tip ?? (await git.commitOf(required(head, 'The head'))) ?? from;
    const isEmptied = (await git.ask('merge-base', '--is-ancestor', last, from)) !== undefined;
    if (!isEmptied && (await git.merged(base, last)) === (await git.treeOf(base)))
      return { state: 'merged', head: last, mergeCommit: base };
    return { state: tip && !isEmptied ? 'open' : 'closed', head: last };
  }

  private async lookAtPullRequest(number: number): Promise<Sighting> {
    const { stage, step, name } = this;
    const { reviews } = step.ledger;
    const forge = required(stage.forge, 'The forge');
    const pull = await forge.pullRequest(number);
    [this.pull, this.thread] = [pull, new Thread(stage, forge, pull)];
    if (this.isAsked || pull.activity !== this.review.seen) {
      await obeyCommands(step, name, this.thread);
      reviews.update(name, { seen: pull.activity });
    }
    if (pull.state === 'merged' && pull.target !== stage.venue.defaultBranch) return { ...pull, state: 'closed' };
    // A forge learns of a push a moment after git does.
    const tip = pull.state === 'open' ? await stage.tipOf(pull.branch) : undefined;
    return { ...pull, head: tip ?? pull.head };
  }

  private async end(end: 'closed' | 'withdrawn', summary: string, reason: string): Promise<Due> {
    await moveLocalBranch(this.stage.git, this.review.branch);
    endReview(this.step, this.name, end, summary, reason);
    return END;
  }

  private async close(tag: string, text: string, body?: string): Promise<void> {
    if (this.pull) await this.stage.forge?.edit(this.pull.number, { state: 'closed', body });
    await this.thread?.say(tag, text);
  }

  private async merged(shown: Presentation, commit: string): Promise<Due> {
    const { step, stage, name, pull } = this;
    const by = signerOf(step, shown) ?? (pull && stage.forge && (await reviewerOf(step, stage, stage.forge, pull)));
    step.ledger.reviews.update(name, { merge: { commit, by } });
    if (by) return { action: 'verify' };
    const token = tokenOf({ name, digest: shown.planDigest });
    setProblem(
      step,
      name,
      `It was merged with no person's approval, so it is not accepted. \`remedy approve ${token}\` accepts it.`,
    );
    return this.wait();
  }

  /** Returns how long until the next reminder. */
  private async remind(age: number): Promise<number> {
    const { step, name, review } = this;
    if (!this.options.remindAfter) return Infinity;
    const every = millisecondsOf(this.options.remindAfter);
    const due = Math.floor(age / every);
    if (due > (review.reminders ?? 0)) {
      const isNew = (await this.thread?.say(`reminder-${due}`, 'This pull request still waits for a review.')) ?? true;
      const summary = `${this.title} still waits for a review${review.label && ` by ${review.label}`}`;
      if (isNew)
        record(step, {
          type: 'review-reminded',
          key: `reminder ${name} ${due}`,
          summary,
          data: { url: review.pull?.url },
        });
      step.ledger.reviews.update(name, { reminders: due });
    }
    return every - (age % every);
  }

  /** A base that merely moved is no cause: a new branch would void its approvals and run its CI again. */
  private async isOutOfDate(shown: Presentation, base: string, head: string): Promise<boolean> {
    const { step, review } = this;
    const { ledger, campaign } = step;
    const [fixes, listed] = [fixesShown(step, shown), new Set(review.keys)];
    const rejected = suppressedFixes(ledger, campaign, () => true).filter(({ outcome }) => outcome === 'rejected');
    const numbers = rejected.map(({ n }) => n);
    const holdsRejected = findingKeys(step, numbers).some(({ n, key }) => fixes.has(n) || listed.has(key));
    const signed = signedFixes(step, ledger.plans.current(this.name), null);
    const isOtherSigned = signed.size > 0 && (shown.draft || !signerOf(step, shown) || signed.size > fixes.size);
    return !!review.request || holdsRejected || isOtherSigned || !(await this.stage.git.merged(base, head));
  }

  /** Undefined when the same was tried a short while ago. */
  private async presentation(base: string): Promise<Due | undefined> {
    const { step, name, review } = this;
    const { attempt } = review;
    if (this.isAsked || attempt?.key !== attemptKey(step, review, base) || Date.now() - attempt.at > HOUR_MS)
      return { action: 'present' };
    const landing = step.ledger.landings.ofCampaign(step.campaign.id).findLast(({ plan }) => plan === name);
    if (!review.problem && landing?.problems.length) {
      const lines = [...landing.problems, ...(this.options.setup ? [] : [NO_SETUP]), RETRY];
      setProblem(step, name, lines.join('\n'), true);
    }
    if (this.review.problem) {
      const text = 'Remedy could not make this branch again. `remedy status` says why.';
      await this.thread?.say(`held-${sha256(`${review.shown?.head} ${review.request}`).slice(0, 8)}`, text);
    }
    return undefined;
  }

  private async open(shown: Presentation, base: string, head: string): Promise<Due> {
    const { step, name, review, title } = this;
    const isEmpty = step.ledger.plans.head(name).phase === 'closed';
    const isOwn = await isOwnCommit(this.stage.git, await this.stage.fetch(head));
    if (isEmpty && isOwn) {
      await this.close(
        'withdrawn',
        'None of these fixes is left to make.',
        `Withdrawn.\n\n${markerText({ ...review, keys: [] })}`,
      );
      return this.end('withdrawn', `Closed ${title}: none of its fixes is left`, 'its review was withdrawn');
    }
    if (isEmpty) {
      endReview(step, name, 'left', `${title} is left to those who have committed to it`, 'its review was left');
      return END;
    }
    if (isPaused(step.ledger, step.campaign)) return this.wait();
    const age = Date.now() - Date.parse(review.openedAt ?? '');
    const { expireAfter } = this.options;
    const untilExpiry = expireAfter ? millisecondsOf(expireAfter) - age : Infinity;
    // Someone who reopens it has overruled the expiry.
    if (untilExpiry <= 0 && !(await this.thread?.hasSaid('expired'))) {
      await this.close('expired', `Closed after ${expireAfter} with no decision. Reopen it to go on.`);
      return this.end('closed', `Closed ${title}: it expired`, `its review, ${title}, expired`);
    }
    if (!(await this.isOutOfDate(shown, base, head))) step.ledger.reviews.update(name, { problem: undefined });
    else if (isOwn) {
      const due = await this.presentation(base);
      if (due) return due;
    } else {
      setProblem(step, name, FOREIGN_COMMIT);
      await this.thread?.say(
        `foreign-${head.slice(0, 10)}-${review.request ?? 0}`,
        `${FOREIGN_COMMIT} Please update it by hand.`,
      );
    }
    return this.wait(untilExpiry > 0 ? untilExpiry : Infinity, await this.remind(age));
  }

  async due(): Promise<Due> {
    const { step, name, review, title } = this;
    const { shown, pull, merge } = review;
    if (!shown && step.ledger.plans.head(name).phase === 'closed')
      return this.end('withdrawn', `No fix is left for ${title}`, 'its review was withdrawn');
    if (!shown)
      return (
        (!isPaused(step.ledger, step.campaign) && (await this.presentation(await this.stage.base()))) || this.wait()
      );
    const seen = pull && (await this.lookAtPullRequest(pull.number));
    const base = await this.stage.base();
    const { state, head, mergeCommit } = seen ?? (await this.lookAtBranch(shown, base));
    const commit = mergeCommit ?? merge?.commit;
    if (commit && (state === 'merged' || merge)) return this.merged(shown, commit);
    if (state === 'closed') return this.end('closed', `${title} was closed`, `its review, ${title}, was closed`);
    return state === 'open' ? this.open(shown, base, head) : this.wait();
  }
}

export async function inspect(step: Step, name: string, isAsked: boolean): Promise<Due> {
  const { end, pending, retryAt = 0 } = step.ledger.reviews.get(name);
  if (end) return END;
  if (!isAsked && retryAt > Date.now()) return { action: 'wait', milliseconds: retryAt - Date.now() };
  if (retryAt) step.ledger.reviews.update(name, { retryAt: undefined, problem: undefined });
  return pending ? { action: 'publish' } : new Inspection(step, name, await Stage.of(step), isAsked).due();
}
