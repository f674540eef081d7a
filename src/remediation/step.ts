// What every step of a campaign works with.
import fs from 'node:fs';
import { type Config, InputError, type NewEvent, PassingFault } from '../core/index.ts';
import type { Campaign } from '../platform/ledger/campaigns.ts';
import { untilLedger } from '../platform/ledger/changes.ts';
import type { OpenJournal } from '../platform/ledger/landings.ts';
import type { Ledger } from '../platform/ledger/ledger.ts';
import { type Configuration, configure } from '../platform/settings/settings.ts';
import type { Plugin } from './plugin.ts';
import { checkoutOf } from './review/place.ts';

export interface Step {
  ledger: Ledger;
  home: string;
  campaign: Campaign;
  /** The plan whose workflow this is. */
  plan?: string;
  /** The environment of the shell that last drove the campaign. */
  env: NodeJS.ProcessEnv;
  signal: AbortSignal;
  plugin: Plugin;
}

export function record({ ledger, campaign, plan }: Pick<Step, 'ledger' | 'campaign' | 'plan'>, event: NewEvent): void {
  ledger.events.record(campaign.id, plan, event);
}

export const configurationOf = ({ home, campaign }: Pick<Step, 'home' | 'campaign'>): Configuration =>
  configure(home, checkoutOf(campaign), campaign.request);

/** The options in force. While the config file is being edited and cannot be read, they are the campaign's flags. */
export function optionsOf(step: Step): Config {
  try {
    return { ...configurationOf(step).options, ...step.plugin.options };
  } catch (error) {
    if (error instanceof InputError) return { ...step.campaign.request.flags, ...step.plugin.options };
    throw error;
  }
}

/** Throws while the checkout is missing, or is an empty folder as on a disk that is not mounted. Its files would seem deleted. */
export function requireCheckout({ ledger, campaign, plan }: Step): void {
  const checkout = checkoutOf(campaign);
  if (!fs.existsSync(checkout)) throw new PassingFault(`The folder ${checkout} is missing`);
  if (fs.readdirSync(checkout).length) return;
  // A plain folder may really be empty, before a fix creates its first file or after one deletes its last.
  const editsFiles = plan && ledger.plans.fixes(ledger.plans.head(plan).digest).some(({ operations }) => !operations);
  if (editsFiles || campaign.repository.startsWith('git:')) throw new PassingFault(`The folder ${checkout} is empty`);
}

/** The cause of the latest failure of this workflow's steps. */
export function lastFailure({ ledger, campaign, plan }: Step): string {
  const failures = ledger.events.ofType(campaign.id, 'step-failed', 'step-retrying');
  return failures.findLast((event) => event.plan === plan)?.summary ?? 'A step failed; see `remedy history`';
}

/** Whether a write has got past staging, so that files may have been replaced. */
export const hasWritten = ({ step }: OpenJournal): boolean => step !== 'staging' && step !== 'staged';

/** Whether the checkout may hold bytes that have not passed the gates, and may yet be rolled back. */
export function isBeingWritten({ ledger, campaign }: Step): boolean {
  const journal = ledger.landings.leaseOn(campaign.root)?.journal;
  return journal !== undefined && hasWritten(journal);
}

/** Reads the checkout while no landing is changing it. If one begins meanwhile, it is read again. */
export async function readAtRest<T>(step: Step, read: () => T): Promise<T> {
  const { ledger, home, campaign, signal } = step;
  for (;;) {
    if (isBeingWritten(step)) {
      recordQueued(step);
      await untilLedger(home, () => !isBeingWritten(step), signal);
    }
    const attempts = ledger.landings.attemptsIn(campaign.root);
    if (isBeingWritten(step)) continue;
    const result = read();
    if (!isBeingWritten(step) && ledger.landings.attemptsIn(campaign.root) === attempts) return result;
  }
}

/** Says for whom the step waits, if another plan is landing in its checkout. */
export function recordQueued(step: Step): void {
  const holder = step.ledger.landings.leaseOn(step.campaign.root);
  if (!holder) return;
  const key = `queued ${step.plan ?? step.campaign.id} ${holder.id}`;
  record(step, { type: 'queued', key, summary: `Waiting for ${holder.plan}, which is landing in this checkout` });
}
