import fs from 'node:fs';
import { InputError } from '../../../core/errors.ts';
import type { Campaign } from '../../../platform/ledger/campaigns.ts';
import type { Ledger } from '../../../platform/ledger/ledger.ts';
import { campaignFolder } from '../../../platform/settings/home.ts';
import { journalledDigests } from '../../../remediation/apply/journal.ts';
import type { Project } from '../project.ts';

const DAY_MS = 24 * 3600 * 1000;

export interface Pruned {
  campaigns: string[];
  files: number;
  bytes: number;
}

/** Every version of a file that the ledger keeps for a campaign. */
function fileDigestsOf(ledger: Ledger, { id }: Campaign): string[] {
  const { plans, sheets, landings } = ledger;
  const planned = plans
    .heads(id)
    .flatMap(({ name }) =>
      plans.versions(name).flatMap((digest) => plans.header(digest).files.map(([, version]) => version?.digest)),
    );
  const reported = sheets.entries(id).flatMap((entry) => sheets.load(entry).bases.map(([, digest]) => digest));
  const written = landings
    .ofCampaign(id)
    .flatMap(({ trials }) => trials.flatMap(({ journal }) => journalledDigests(ledger, journal)));
  return [...planned, ...reported, ...written].filter((digest) => typeof digest === 'string');
}

/**
 * Deletes the saved file contents of campaigns that ended some days ago, in every repository.
 * Their findings, decisions and history stay; their diffs can no longer be shown, nor their fixes undone.
 */
export function prune({ ledger, home }: Project, olderThanDays = 30): Pruned {
  if (!(olderThanDays >= 0)) throw new InputError('The age must be a number of days');
  const pruned = ledger.transaction((): Pruned => {
    const all = ledger.campaigns.all().filter(({ id }) => !ledger.memos.get('pruned', id));
    // A campaign that is still scanning has stored bytes that nothing refers to yet.
    const reading = all.find(
      ({ id, end, intake }) => !end && (!intake || ledger.plans.heads(id).some(({ phase }) => phase === 'planning')),
    );
    if (reading)
      throw new InputError(
        `Campaign ${reading.id} is still planning. Prune once \`remedy wait ${reading.id}\` returns.`,
      );
    const endedAt = ({ id, startedAt }: Campaign): number =>
      Date.parse(ledger.events.after(id).at(-1)?.at ?? startedAt);
    const old = new Set(
      all.filter((campaign) => campaign.end && endedAt(campaign) <= Date.now() - olderThanDays * DAY_MS),
    );
    const unused = new Set([...old].flatMap((campaign) => fileDigestsOf(ledger, campaign)));
    for (const campaign of unused.size ? all : []) {
      if (!old.has(campaign)) for (const digest of fileDigestsOf(ledger, campaign)) unused.delete(digest);
    }
    for (const { id } of old) ledger.memos.set('pruned', id, true);
    return { campaigns: [...old].map(({ id }) => id), files: unused.size, bytes: ledger.blobs.remove(unused) };
  });
  for (const id of pruned.campaigns) fs.rmSync(campaignFolder(home, id), { recursive: true, force: true });
  if (pruned.files) ledger.compact();
  return pruned;
}
