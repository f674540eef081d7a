// A plan's inbox: it queues decisions and requests to revalidate, and answers their senders once they are acted on.
import {
  allHandlersFinished,
  CancellationScope,
  condition,
  continueAsNew,
  setHandler,
  workflowInfo,
} from '@temporalio/workflow';
import type {
  DecisionQuestion,
  DecisionResult,
  PlanRef,
  Receipt,
  RemediationInput,
} from '../src/core/model/temporal.ts';
import { envelopeOf, firstBatch } from '../src/core/model/temporal.ts';
import type { Timer } from './messages.ts';
import {
  decisionResultUpdate,
  decisionSignal,
  revalidateSignal,
  revalidateUpdate,
  tellWatcher,
  waitUntil,
} from './messages.ts';
import { lookUp, step } from './steps.ts';

/** Stands in the queue for a request to revalidate. */
const REVALIDATE = 'revalidate';

export class Inbox {
  private readonly input: RemediationInput;
  private readonly plan: PlanRef;
  private readonly queue: unknown[];
  /** How many messages this run has had, and how many of them it had acted on when it last came to rest. */
  private received: number;
  private settled = -1;

  constructor(input: RemediationInput) {
    this.input = input;
    this.plan = { campaign: input.campaign, plan: input.plan };
    this.queue = input.inbox ?? [];
    this.received = this.queue.length;
    setHandler(decisionSignal, (signal) => this.add(envelopeOf(signal)));
    setHandler(revalidateSignal, () => this.add(REVALIDATE));

    // A caller whose update is cut off by continue-as-new asks the next run.
    const options = { unfinishedPolicy: 'ABANDON' } as const;
    const revalidate = (): Promise<void> => {
      this.add(REVALIDATE);
      return this.afterSettling(async () => {});
    };
    const answer = (question: DecisionQuestion): Promise<DecisionResult> =>
      this.afterSettling(() => lookUp('Tell the approver the result').decisionResult({ ...this.plan, question }));
    setHandler(revalidateUpdate, revalidate, options);
    setHandler(decisionResultUpdate, answer, options);
  }

  private add(message: unknown): void {
    this.queue.push(message);
    this.received++;
  }

  /** Answers once all that has arrived so far has been acted on. A cancelled plan still answers. */
  private afterSettling<T>(answer: () => Promise<T>): Promise<T> {
    const { received } = this;
    return CancellationScope.nonCancellable(async () => {
      await condition(() => this.settled >= received);
      return answer();
    });
  }

  /** Rests until a message arrives or the timer fires. */
  async wait(timer?: Timer): Promise<void> {
    this.settled = this.received - this.queue.length;
    await tellWatcher(this.input);
    if (workflowInfo().continueAsNewSuggested) {
      await condition(() => allHandlersFinished() || this.queue.length > 0);
      // Nothing is awaited between reading the queue and continuing, so no signal is left behind.
      if (firstBatch(this.queue).length === this.queue.length)
        await continueAsNew({ ...this.input, inbox: this.queue });
    }
    await waitUntil(() => this.queue.length > 0, timer);
  }

  /** Rests while the plan is parked. What is queued stays there, and only a new message wakes it. */
  async waitParked(timer?: Timer): Promise<void> {
    const { received } = this;
    this.settled = received;
    await tellWatcher(this.input);
    await waitUntil(() => this.received > received, timer);
  }

  /** Takes the next messages: requests to revalidate, or decisions up to the first that begins a landing. */
  async take(): Promise<Partial<Receipt> & { isAsked?: boolean }> {
    const isAsked = this.queue[0] === REVALIDATE;
    while (this.queue[0] === REVALIDATE) this.queue.shift();
    if (isAsked || !this.queue.length) return { isAsked };
    const batch = firstBatch(this.queue);
    const signals = batch.includes(REVALIDATE) ? batch.slice(0, batch.indexOf(REVALIDATE)) : batch;
    const receipt = await step('Verify and record decisions').recordDecisions({ ...this.plan, signals });
    this.queue.splice(0, receipt.handled);
    return receipt;
  }

  /** Records what came too late as refused. */
  async drain(): Promise<void> {
    while (this.queue.length) await this.take();
  }

  /** Answers everyone who still waits. */
  async close(): Promise<void> {
    this.settled = Infinity;
    await condition(allHandlersFinished);
  }
}
