// Deletes the saved file contents of campaigns that ended long ago.
import fs from 'node:fs';
import { Cycle } from '../../../agents/spec-driven/cycle/state.ts';
import { landedChanges } from '../../../campaigns/landed.ts';
import { HOUR_MS, InputError, type PlanHeader } from '../../../core/index.ts';
import type { Campaign } from '../../../platform/ledger/campaigns.ts';
import type { Ledger } from '../../../platform/ledger/ledger.ts';
import { campaignFolder } from '../../../platform/settings/home.ts';
import { journalledDigests } from '../../../remediation/apply/journal.ts';
import { campaignState, isBusy } from '../../../remediation/state.ts';
import type { Project } from '../project.ts';

const DAY_MS = 24 * HOUR_MS;

export type Pruned = { campaigns: string[]; files: number; bytes: number };

/** Every digest that a record holds, wherever in it. */
const digestsIn = (record: unknown): string[] => JSON.stringify(record ?? null).match(/[0-9a-f]{64}/g) ?? [];

const headersOf = ({ plans }: Ledger, campaign: string): PlanHeader[] =>
  plans.heads(campaign).flatMap(({ name }) => plans.versions(name).map((digest) => plans.header(digest)));

/** Every version of a file that the ledger keeps for a campaign. */
function fileDigestsOf(ledger: Ledger, { id }: Campaign): string[] {
  const { findings, landings } = ledger;
  const planned = headersOf(ledger, id).flatMap(({ files }) => files.map(([, version]) => version?.digest));
  const reported = findings.entries(id).flatMap((entry) => findings.load(entry).bases.map(([, digest]) => digest));
  const trials = landings.ofCampaign(id).flatMap((landing) => landing.trials);
  const written = trials.flatMap(({ journal }) => journalledDigests(ledger, journal));
  return [...planned, ...reported, ...written].filter((digest) => typeof digest === 'string');
}

/** The digests in the records that outlast pruning. A file can have the very bytes of such a record. */
function recordDigestsOf(ledger: Ledger, { id, request }: Campaign): string[] {
  const headers = headersOf(ledger, id).map(({ files: _files, ...header }) => header);
  const summaries = ledger.plans.heads(id).map(({ name }) => ledger.checkSummaries.get(name));
  const { findings, landings, queues } = ledger;
  return digestsIn([request, headers, summaries, findings.entries(id), landings.ofCampaign(id), queues.get(id)]);
}

/** The lists that decisions name, and the outlines that they and the suppressions refer to. */
function decisionDigestsOf(ledger: Ledger, repository: string): string[] {
  const named = digestsIn(ledger.decisions.ofRepository(repository).map(({ statement }) => statement));
  const inLists = named.flatMap((digest) => digestsIn(ledger.blobs.find(digest)?.toString()));
  return [...named, ...inLists, ...digestsIn(ledger.suppressions.all(repository))];
}

/** What a campaign that is not pruned may still read. Its undo also follows what has landed since it began. */
function neededBy(ledger: Ledger, campaign: Campaign): string[] {
  const tasks = ledger.agendas.get(campaign.id)?.tasks ?? [];
  const executions = tasks.map(({ name }) => new Cycle(ledger, campaign.id).execution(name));
  const { repository, startedAt } = campaign;
  const changes = landedChanges(ledger, campaign);
  const later = changes.flatMap(({ path }) => ledger.transitions.since(repository, startedAt, path));
  const sides = later.map(({ before, after }) => [before, after]);
  return [...fileDigestsOf(ledger, campaign), ...digestsIn([executions, sides])];
}

/**
 * Deletes the saved file contents of campaigns that ended some days ago, in every repository.
 * Their findings, decisions and history stay; their diffs can no longer be shown, nor their fixes undone.
 */
export function prune({ ledger, home }: Project, olderThanDays = 30): Pruned {
  if (!(olderThanDays >= 0)) throw new InputError('The age must be a number of days');
  const endedAt = ({ id, startedAt }: Campaign): number => Date.parse(ledger.events.after(id).at(-1)?.at ?? startedAt);
  const isOld = (each: Campaign): boolean => !!each.end && endedAt(each) <= Date.now() - olderThanDays * DAY_MS;

  const pruned = ledger.transaction((): Pruned => {
    const all = ledger.campaigns.all();
    // A campaign that is at work may have stored bytes that nothing refers to yet.
    const busy = all.find((campaign) => isBusy(campaignState(ledger, campaign)));
    if (busy)
      throw new InputError(`Campaign ${busy.id} is still at work. Prune once \`remedy wait ${busy.id}\` returns.`);
    const { old = [], kept = [] } = Object.groupBy(
      all.filter(({ isPruned }) => !isPruned),
      (each) => (isOld(each) ? 'old' : 'kept'),
    );
    if (!old.length) return { campaigns: [], files: 0, bytes: 0 };
    const needed = new Set([
      ...kept.flatMap((campaign) => neededBy(ledger, campaign)),
      ...all.flatMap((campaign) => recordDigestsOf(ledger, campaign)),
      ...[...new Set(all.map(({ repository }) => repository))].flatMap((each) => decisionDigestsOf(ledger, each)),
    ]);
    const unused = new Set(old.flatMap((campaign) => fileDigestsOf(ledger, campaign))).difference(needed);
    for (const { id } of old) ledger.campaigns.update(id, { isPruned: true });
    return { campaigns: old.map(({ id }) => id), files: unused.size, bytes: ledger.blobs.remove(unused) };
  });
  for (const id of pruned.campaigns) fs.rmSync(campaignFolder(home, id), { recursive: true, force: true });
  if (pruned.files) ledger.compact();
  return pruned;
}
