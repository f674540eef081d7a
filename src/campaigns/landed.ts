// Sums up what a campaign has changed in each file.
import type { Campaign } from '../platform/ledger/campaigns.ts';
import type { Ledger } from '../platform/ledger/ledger.ts';

/** What a campaign did to one path in all. The sides are digests, or null for absence. */
export type LandedChange = { path: string; before: string | null; after: string | null };

/** A rename shows as one file deleted and one created. */
export function landedChanges(ledger: Ledger, { id, repository }: Campaign): LandedChange[] {
  const changes = new Map<string, LandedChange>();
  const note = (path: string, before: string | null, after: string | null): void => {
    changes.set(path, { ...(changes.get(path) ?? { path, before }), after });
  };
  const landings = ledger.events.ofType(id, 'applied').map(({ data }) => data.landing);
  for (const [path, newPath, before, after] of ledger.transitions.ofLandings(repository, landings)) {
    note(path, before, newPath ? null : after);
    if (newPath) note(newPath, null, after);
  }
  return [...changes.values()].filter(({ before, after }) => before !== after);
}
