// Stores suppressions at the places that their findings have in the checkout now.
import { clip, type FileState, numbersOf, PositionMap, type Suppression } from '../../core/index.ts';
import { keyOfSuppression } from '../../core/model/suppression.ts';
import { NEW_FILE_MODE } from '../../plans/render.ts';
import { groupKeyOf, type SuppressionSet } from '../../plans/suppression.ts';
import { FindingsText } from '../../platform/identity/subject.ts';
import type { Ledger } from '../../platform/ledger/ledger.ts';
import type { Landed } from '../plugin.ts';
import type { Step } from '../step.ts';

const REASON_LENGTH = 2000;

type Context = Pick<Step, 'ledger' | 'campaign'>;

/** Null also for a version that has been pruned. */
function fileOf(ledger: Ledger, digest: string | null | undefined): FileState | null {
  const bytes = digest && ledger.blobs.find(digest);
  return bytes ? { bytes, mode: NEW_FILE_MODE } : null;
}

const among = (suppressions: readonly Suppression[]): ((suppression: Suppression) => boolean) => {
  const keys = new Set(suppressions.map(keyOfSuppression));
  return (suppression) => keys.has(keyOfSuppression(suppression));
};

/** Takes one file's new suppressions through what Remedy has landed in it since a time. */
function catchUp(ledger: Ledger, all: SuppressionSet, file: string, suppressions: Suppression[], time: string): void {
  const isNew = among(suppressions);
  for (const { path, newPath, before, after, splices } of ledger.transitions.since(all.repository, time, file)) {
    const files = { before: fileOf(ledger, before), after: fileOf(ledger, after) };
    all.follow([{ path, newPath: newPath ?? undefined, ...files, map: new PositionMap(splices) }], isNew);
  }
}

/** Adds suppressions that were made in another ledger at this time. */
export function addImportedSuppressions(
  ledger: Ledger,
  all: SuppressionSet,
  suppressions: Suppression[],
  at: string,
): void {
  for (const [path, own] of Map.groupBy(suppressions, (suppression) => suppression.path)) {
    all.put(path, own);
    catchUp(ledger, all, path, own, at);
  }
}

/** The digest of each file as it was in the checkout when the campaign's scanners and fixers began their rounds. */
function scannedVersions({ ledger: { plans }, campaign }: Context): Map<string, string | undefined> {
  return new Map(
    plans.heads(campaign.id).flatMap(({ name, digest }) => {
      const { settings, files } = plans.header(plans.versions(name)[0] ?? digest);
      if (!settings.scanners.length && !settings.fixers.length) return [];
      return files.map(([path, file]) => [path, file?.digest] as const);
    }),
  );
}

/** Suppresses a campaign's findings. Those address text that may be days old, or that only the scratch copy held. */
export function addSuppressions(context: Context, suppressionSet: SuppressionSet, suppressions: Suppression[]): void {
  const { ledger, campaign } = context;
  const scanned = scannedVersions(context);
  const entries = Map.groupBy(ledger.findings.entries(campaign.id), (entry) => entry.path);
  for (const [path, own] of Map.groupBy(suppressions, (suppression) => suppression.path)) {
    suppressionSet.put(path, own);
    const byFinding = Map.groupBy(own, ({ finding }) => finding);
    let readAt = campaign.startedAt;
    for (const { bases, findings } of entries.get(path)?.map((entry) => ledger.findings.load(entry)) ?? []) {
      const base = bases.find(([file]) => file === path)?.[1];
      const inFile = findings.flatMap(({ id }) => byFinding.get(id) ?? []);
      if (!base || !inFile.length) continue;
      const leftAt = ledger.transitions.lastLeft(campaign.repository, path, base);
      if (leftAt && leftAt < readAt) readAt = leftAt;
      const after = scanned.get(path) === base ? null : fileOf(ledger, scanned.get(path));
      const before = after && fileOf(ledger, base);
      if (!before) continue;
      const map = PositionMap.whole(before.bytes, after.bytes);
      suppressionSet.follow([{ path, before, after, map }], among(inFile));
    }
    catchUp(ledger, suppressionSet, path, own, readAt);
  }
}

/** Remembers the fixes that a landing showed to be at fault. */
export function rememberVetoes(context: Context, { landing, plan: { fixes }, skips, suppressionSet }: Landed): void {
  const { ledger, campaign } = context;
  const reasons = new Map(skips.filter(({ culprit }) => culprit).map(({ n, reason }) => [n, reason]));
  if (!reasons.size) return;
  const at = new Date().toISOString();
  const veto = { outcome: 'vetoed', decision: landing, at, campaign: campaign.id } as const;
  const groupKeys = new Map<number, string>();
  const grouped = fixes.filter(({ group }) => group !== undefined);
  for (const members of Map.groupBy(grouped, ({ group }) => group).values()) {
    const [first, ...others] = numbersOf(members).filter((n) => reasons.has(n));
    if (first === undefined || members.length === 1) continue;
    // One suppression stands for the group.
    for (const n of others) reasons.delete(n);
    const findings = ledger.findings.numbered(campaign.id, numbersOf(members));
    groupKeys.set(first, groupKeyOf([...findings.values()].map(({ finding }) => finding)));
  }
  const found = ledger.findings.numbered(campaign.id, reasons.keys());
  const culprits = Map.groupBy(found.values(), ({ fileFindings }) => fileFindings);
  const suppressions = [...culprits].flatMap(([fileFindings, own]) => {
    const file = new FindingsText(ledger.blobs, fileFindings);
    return own.map(({ finding }): Suppression => {
      const reason = clip(reasons.get(finding.n) ?? '', REASON_LENGTH);
      return { ...file.subjectOf(finding, finding.remediations[0]), ...veto, group: groupKeys.get(finding.n), reason };
    });
  });
  addSuppressions(context, suppressionSet, suppressions);
}
