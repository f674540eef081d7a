// Tells the engine's threads when one of them has written to the ledger, so that none has to poll it.
import { once } from 'node:events';

/** A channel does not hear its own messages, so each writer and each listener opens one. */
export const ledgerChannel = (home: string): BroadcastChannel => new BroadcastChannel(`ledger in ${home}`);

/** Waits until a condition on the ledger holds. */
export async function untilLedger(home: string, holds: () => boolean, signal: AbortSignal): Promise<void> {
  const channel = ledgerChannel(home);
  try {
    while (!holds()) await once(channel, 'message', { signal });
  } finally {
    channel.close();
  }
}
