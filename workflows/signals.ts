import { condition, defineSignal, setHandler } from '@temporalio/workflow';
import { SIGNALS } from '../src/core/model/temporal.ts';

/** Carries a signed decision. Its content is not trusted here: an activity verifies it. */
export const decisionSignal = defineSignal<[unknown]>(SIGNALS.decision);
/** Asks for the plan to be compared with the checkout again. It needs no signature, since it writes no file. */
export const revalidateSignal = defineSignal(SIGNALS.revalidate);

/** These stop and restart the opening of plans and reviews. Like a cancellation they need no signature. */
export const pauseSignal = defineSignal(SIGNALS.pause);
export const resumeSignal = defineSignal(SIGNALS.resume);

/** Waits for a condition, or for a durable timer where there is one. */
export async function until(holds: () => boolean, milliseconds?: number): Promise<void> {
  await (milliseconds === undefined ? condition(holds) : condition(holds, Math.max(1, Math.ceil(milliseconds))));
}

// An activity's argument, and what is carried into the next run, must stay well under Temporal's 2 MB.
const BATCH_CHARACTERS = 500_000;
const BATCH_SIGNALS = 100;
const NOT_A_DECISION = 'not a decision';

function envelopeOf(signal: unknown): unknown {
  const { statement, signature } = Object(signal) as Record<string, unknown>;
  const envelope = { statement, signature };
  const fits =
    typeof statement === 'string' &&
    typeof signature === 'string' &&
    JSON.stringify(envelope).length <= BATCH_CHARACTERS;
  return fits ? envelope : NOT_A_DECISION;
}

/** Signals that have arrived and are not yet dealt with. */
export class Inbox {
  readonly signals: unknown[];
  wantsRevalidation = false;

  constructor(signals: unknown[] = []) {
    this.signals = signals;
    setHandler(decisionSignal, (signal) => {
      this.signals.push(envelopeOf(signal));
    });
    setHandler(revalidateSignal, () => {
      this.wantsRevalidation = true;
    });
  }

  async waitForAny(milliseconds?: number): Promise<void> {
    await until(() => this.signals.length > 0 || this.wantsRevalidation, milliseconds);
  }

  /** The oldest signals that fit in one payload. They stay until `drop`. */
  batch(): unknown[] {
    let characters = 0;
    return this.signals.slice(0, BATCH_SIGNALS).filter((signal) => {
      characters += JSON.stringify(signal).length;
      return characters <= BATCH_CHARACTERS;
    });
  }

  drop(count: number): void {
    this.signals.splice(0, count);
  }
}

/** The last pause or resume signal, until it has been recorded. */
export class PauseSwitch {
  private paused?: boolean;

  constructor() {
    setHandler(pauseSignal, () => this.move(true));
    setHandler(resumeSignal, () => this.move(false));
  }

  private move(paused?: boolean): void {
    this.paused = paused;
  }

  get wasMoved(): boolean {
    return this.paused !== undefined;
  }

  take(): boolean | undefined {
    const { paused } = this;
    this.move();
    return paused;
  }
}
