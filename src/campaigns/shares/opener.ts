// Opens the queued shares that have room, so that no two open ones have a file in common.
import type { Config, Fix, KnownReview, Plan, Queue, StateChange } from '../../core/index.ts';
import { counted, HOUR_MS, numbersOf, required } from '../../core/index.ts';
import { bind } from '../../plans/remainder.ts';
import { pathsOf } from '../../plans/render.ts';
import { packSelection, unpackSelection, withDependants } from '../../plans/selection.ts';
import { KeyIndex } from '../../remediation/review/keys.ts';
import { otherReviews } from '../../remediation/review/known.ts';
import { adoptReview, beginReview, findingKeys, pollOf } from '../../remediation/review/lifecycle.ts';
import { checkoutOf } from '../../remediation/review/place.ts';
import { countFinished, unfinishedPlans } from '../../remediation/state.ts';
import { configurationOf, record, type Step } from '../../remediation/step.ts';
import { PlanExtractor } from './extract.ts';
import { defer, queuedFixes } from './queue.ts';
import type { Share } from './shares.ts';

const OPEN_REVIEWS = 10;
const OPEN_PLANS = 100;

const nameOf = ({ pull, branch }: KnownReview): string => pull?.url ?? branch;

export class ShareOpener {
  private readonly step: Step;
  private readonly queue: Queue;
  /** The repository's reviews that are not this campaign's. */
  private others: KnownReview[];
  private readonly options: Config;
  private readonly whole: Plan;
  private readonly shares: Share[];
  private readonly taken: Set<number>;
  private readonly waiting: Set<number>;
  private readonly extractor: PlanExtractor;
  private index?: KeyIndex<{ n: number; key: string }>;

  constructor(step: Step) {
    const { ledger, campaign } = step;
    const queue = required(ledger.queues.get(campaign.id), 'The queue');
    this.step = step;
    this.queue = queue;
    this.options = configurationOf(step).options;
    this.others = this.options.review ? otherReviews(step) : [];
    this.whole = ledger.plans.load(queue.whole);
    this.shares = ledger.blobs.getJson<Share[]>(queue.shares);
    this.taken = new Set(unpackSelection(this.whole.fixes, queue.taken));
    this.waiting = new Set(numbersOf(queuedFixes(ledger, campaign.id, queue)));
    const states = ledger.events.findingStates(campaign.id);
    const having = (test: (outcome: string) => boolean): number[] =>
      numbersOf(this.whole.fixes).filter((n) => test(states.of(n).outcome));
    this.extractor = new PlanExtractor(this.whole, new Set(having((outcome) => outcome === 'applied')));
    const lost = having((outcome) => outcome !== 'applied' && outcome !== 'ready');
    this.leaveOut(withDependants(this.whole.fixes, lost), 'it needs a fix that did not land; scan again');
  }

  private leaveOut(numbers: Iterable<number>, reason: string): void {
    const leaving = [...numbers].filter((n) => this.waiting.delete(n));
    defer(
      this.step,
      leaving.map((n) => ({ n })),
      reason,
    );
  }

  private membersOf(share: string): number[] {
    return this.shares.find(({ name }) => name === share)?.members.filter((n) => this.waiting.has(n)) ?? [];
  }

  /** What a person closed stays closed when other fixes have rewritten its lines. */
  private fixesIn({ keys, share, state }: KnownReview): number[] {
    if (!keys) return this.membersOf(share);
    this.index ??= new KeyIndex(findingKeys(this.step, numbersOf(this.whole.fixes)));
    const found = state === 'closed' ? this.index.namedOrAlike(keys) : this.index.named(keys);
    return numbersOf(found).filter((n) => this.waiting.has(n));
  }

  /** Returns the plan's name. With no fix left to make, there is none unless one is wanted for a review to close. */
  private openPlan(share: Pick<Share, 'name' | 'label'>, fixes: readonly Fix[], evenEmpty = false): string | undefined {
    const { ledger, campaign } = this.step;
    const content = this.extractor.extract(fixes);
    for (const { n } of fixes) {
      this.waiting.delete(n);
      this.taken.add(n);
    }
    const isMade = (fix: Fix): boolean => !pathsOf(fix).length && !fix.needs;
    const made = numbersOf(content.fixes.filter(isMade));
    const open = content.fixes.filter((fix) => !isMade(fix));
    if (made.length) {
      const summary = `${counted(made.length, 'finding')} had a fix that has landed already`;
      record(this.step, { type: 'shared', summary, stateChanges: [{ members: made, status: 'in-review' }] });
      const merged: StateChange = { members: made, outcome: 'applied', status: 'merged' };
      record(this.step, { type: 'resolved', summary, stateChanges: [merged] });
    }
    if (!open.length && !evenEmpty) return undefined;
    let name = `${campaign.id}-${share.name}`;
    for (let part = 2; ledger.plans.findHead(name); part++) name = `${campaign.id}-${share.name}-${part}`;
    const { repository, settings, evidenceDigest } = this.whole.header;
    const binding = { name, campaign: campaign.id, repository, parent: this.whole.digest, settings, evidenceDigest };
    ledger.plans.add(ledger.plans.prepare(binding, bind(open, content.files)));
    ledger.plans.updateHead(name, { commit: ledger.plans.head(campaign.id).commit, label: share.label });
    return name;
  }

  /** Takes over the pull requests that an earlier run of the same scan left, and keeps out what other reviews hold. */
  private meetOthers(): void {
    const isOrphan = ({ state, scope, head }: KnownReview): boolean =>
      state === 'open' && scope === this.queue.scope && !!head;
    for (const other of this.others.filter(isOrphan)) {
      const files = new Set(other.files);
      const label = this.shares.find(({ name }) => name === other.share)?.label ?? '';
      const listed = new Set(this.fixesIn(other));
      const near = this.extractor.standingAlone([...new Set([...listed, ...this.membersOf(other.share)])]);
      const inside = near.filter((fix) => pathsOf(fix).every((file) => files.has(file)));
      const fixes = this.extractor.standingAlone(numbersOf(inside));
      const plan = required(this.openPlan({ name: other.share, label }, fixes, true), 'The plan');
      adoptReview(this.step, plan, other, listed);
    }
    this.others = this.others.filter((other) => !isOrphan(other));
    for (const other of this.others.filter(({ state }) => state !== 'merged')) {
      const reason =
        other.state === 'open' ? `it is in review in ${nameOf(other)}` : `its review, ${nameOf(other)}, was closed`;
      this.leaveOut(withDependants(this.whole.fixes, this.fixesIn(other)), reason);
    }
  }

  /** The files of each plan or review that is open in the repository. */
  private occupied(): string[][] {
    const { ledger, campaign } = this.step;
    const isOpen = ({ name, phase }: { name: string; phase: string }): boolean => {
      const review = ledger.reviews.find(name);
      if (review?.end === 'left') return !review.merge;
      // Once an accepted merge is verified, the next share is bound to its bytes and needs no new scan.
      return phase !== 'closed' && (!review?.merge || !!review.merge.by);
    };
    const own = ledger.plans.heads(campaign.id).filter(isOpen);
    return [
      ...own.map(({ digest }) => ledger.plans.header(digest).files.map(([file]) => file)),
      ...this.others.filter(({ state }) => state === 'open').map(({ files }) => files),
    ];
  }

  /** Left in the queue, a share's follow-ups would come back as many small ones. */
  private completed(fixes: Fix[]): Fix[] {
    const { split, maxFixes = Infinity } = this.options;
    const all = split?.includes('fix') ? fixes : this.extractor.withFollowUps(fixes, this.waiting);
    return all.length > maxFixes ? fixes : all;
  }

  /** Returns how long until the pace allows another, where that is what holds one back. */
  private openShares(): number | undefined {
    const { review, maxOpen = review ? OPEN_REVIEWS : OPEN_PLANS, perHour = Infinity } = this.options;
    const occupied = this.occupied();
    const busy = new Set(occupied.flat());
    let room = maxOpen - occupied.length;
    const now = Date.now();
    const everOpened = this.step.ledger.knownReviews.get(this.step.campaign.id) ?? this.others;
    const recent = [...this.queue.opened, ...everOpened.map(({ openedAt }) => Date.parse(openedAt ?? ''))]
      .filter((at) => at > now - HOUR_MS)
      .sort((a, b) => b - a);
    for (const share of this.shares) {
      if (room <= 0) return undefined;
      const fixes = this.extractor.standingAlone(share.members.filter((n) => this.waiting.has(n)));
      const files = fixes.flatMap(pathsOf);
      if (!fixes.length || files.some((file) => busy.has(file))) continue;
      if (recent.length >= perHour) return (recent[perHour - 1] as number) + HOUR_MS - now;
      const plan = this.openPlan(share, this.completed(fixes));
      if (!plan) return this.openShares();
      if (review) beginReview(this.step, plan, { share: share.name, scope: this.queue.scope }, this.others);
      for (const file of files) busy.add(file);
      recent.unshift(now);
      this.queue.opened.push(now);
      room--;
    }
    return undefined;
  }

  private isSuperseded(): boolean {
    const { ledger, campaign } = this.step;
    const scopeOf = (id: string): string | undefined => ledger.queues.get(id)?.scope;
    const latest = ledger.campaigns.ofCheckout(checkoutOf(campaign)).find(({ id }) => scopeOf(id) === this.queue.scope);
    return !!campaign.request.series && latest?.request.series === campaign.request.series && latest.id !== campaign.id;
  }

  /** Returns when to look again, if anything but the end of one of its own plans can let more fixes in. */
  open(): number | undefined {
    const { ledger, campaign } = this.step;
    if (this.isSuperseded()) this.leaveOut(this.waiting, 'a later scan has taken over');
    else this.meetOthers();
    const paused = ledger.campaigns.get(campaign.id).isPaused;
    const paced = paused ? undefined : this.openShares();
    const isBlocked = paused || this.others.some(({ state }) => state === 'open');
    const again = paced ?? (isBlocked ? pollOf(this.options) : undefined);
    if (!unfinishedPlans(ledger, campaign.id).length) {
      if (this.options.once) this.leaveOut(this.waiting, 'its share waits for room; a later run offers it');
      else if (again === undefined) this.leaveOut(this.waiting, 'it needs a fix that did not land; scan again');
    }
    ledger.queues.set(campaign.id, {
      ...this.queue,
      taken: packSelection(this.taken),
      waiting: this.waiting.size,
      isTimed: this.waiting.size > 0 && again !== undefined,
      finished: countFinished(ledger, campaign.id),
      opened: this.queue.opened.filter((at) => at > Date.now() - HOUR_MS),
    });
    return this.waiting.size ? again : undefined;
  }
}
