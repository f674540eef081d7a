import type { Settings } from '../contracts/records.ts';
import { Scratch, type ScratchOptions } from '../scratch/scratch.ts';
import { readAtRest, type Step } from './step.ts';

/** Gives `use` a scratch copy of the campaign's checkout, free of any other plan's unverified bytes. */
export function withScratch<T>(step: Step, settings: Settings, use: (scratch: Scratch) => Promise<T>): Promise<T> {
  const { home, env, signal, campaign } = step;
  const { setup, commandTimeoutSeconds: timeoutSeconds } = settings;
  const atRest: ScratchOptions['atRest'] = (read) => readAtRest(step, read);
  return Scratch.with({ home, checkout: campaign.root, env, signal, setup, timeoutSeconds, atRest, isKept: true }, use);
}
