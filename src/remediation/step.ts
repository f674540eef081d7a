import { setTimeout as sleep } from 'node:timers/promises';
import type { Campaign } from '../platform/ledger/campaigns.ts';
import type { NewEvent } from '../platform/ledger/events.ts';
import type { Ledger } from '../platform/ledger/ledger.ts';
import { type Configuration, configure } from '../platform/settings/settings.ts';

const LEASE_POLL_MS = 50;

/** What one activity works with. */
export interface Step {
  ledger: Ledger;
  home: string;
  campaign: Campaign;
  /** The plan whose workflow this is. */
  plan?: string;
  /** The environment of the shell that last drove the campaign. */
  env: NodeJS.ProcessEnv;
  signal: AbortSignal;
}

/** A failure that trying again would not mend. The message is for a person. */
export class StepError extends Error {
  override readonly name = 'StepError';
}

export function record(step: Pick<Step, 'ledger' | 'campaign' | 'plan'>, event: Omit<NewEvent, 'campaign'>): void {
  step.ledger.events.record({ campaign: step.campaign.id, plan: step.plan, ...event });
}

export function configurationOf({ home, campaign }: Pick<Step, 'home' | 'campaign'>): Configuration {
  return configure(home, campaign.checkout ?? campaign.root, campaign.request);
}

/** Waits while `isBlocked`, and says for whom. */
export async function waitOnLease(step: Step, isBlocked: () => boolean): Promise<void> {
  while (isBlocked()) {
    const holder = step.ledger.landings.leaseOn(step.campaign.root);
    const key = `queued ${step.plan ?? step.campaign.id} ${holder?.id}`;
    if (holder && !step.ledger.events.withKey(key)) {
      record(step, { type: 'queued', key, summary: `Waiting for ${holder.plan}, which is landing in this checkout` });
    }
    await sleep(LEASE_POLL_MS, undefined, { signal: step.signal });
  }
}

/**
 * Reads the checkout at a moment when it holds no other plan's unverified bytes, which may yet be rolled back.
 * @param read synchronous, so that no write of this engine can come between
 */
export async function readAtRest<T>(step: Step, read: () => T): Promise<T> {
  const isBlocked = (): boolean => step.ledger.landings.leaseOn(step.campaign.root)?.journal !== undefined;
  while (isBlocked()) await waitOnLease(step, isBlocked);
  return read();
}
