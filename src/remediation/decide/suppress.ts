import type { FileState, Fix, Setback } from '../../core/model/records.ts';
import { keyOfMark, type Mark } from '../../core/model/suppression.ts';
import { PositionMap } from '../../core/text/position-map.ts';
import { clip } from '../../core/words.ts';
import { NEW_FILE_MODE } from '../../plans/render.ts';
import { groupKeyOf, type Suppressions } from '../../plans/suppression.ts';
import { SheetText } from '../../platform/identity/subject.ts';
import type { Ledger } from '../../platform/ledger/ledger.ts';
import type { Step } from '../step.ts';

const REASON_LENGTH = 2000;

type Context = Pick<Step, 'ledger' | 'campaign'>;

/** Null also for a version that has been pruned. */
function fileOf(ledger: Ledger, digest: string | null | undefined): FileState | null {
  const bytes = digest && ledger.blobs.find(digest);
  return bytes ? { bytes, mode: NEW_FILE_MODE } : null;
}

const among = (marks: readonly Mark[]): ((mark: Mark) => boolean) => {
  const keys = new Set(marks.map(keyOfMark));
  return (mark) => keys.has(keyOfMark(mark));
};

/** Takes one file's new marks through what Remedy has landed in it since a time. */
function catchUp(ledger: Ledger, suppressions: Suppressions, file: string, marks: readonly Mark[], time: string): void {
  const isNew = among(marks);
  for (const { path, newPath, before, after, splices } of ledger.transitions.since(
    suppressions.repository,
    time,
    file,
  )) {
    const files = { before: fileOf(ledger, before), after: fileOf(ledger, after) };
    suppressions.follow([{ path, newPath: newPath ?? undefined, ...files, map: new PositionMap(splices) }], isNew);
  }
}

/** Adds marks that were made in another ledger at this time. */
export function addImportedMarks(ledger: Ledger, suppressions: Suppressions, marks: readonly Mark[], at: string): void {
  for (const [path, own] of Map.groupBy(marks, (mark) => mark.path)) {
    suppressions.put(path, own);
    catchUp(ledger, suppressions, path, own, at);
  }
}

/** The digest of each file as it was in the checkout when the campaign's scanners and fixers began their rounds. */
function scannedVersions({ ledger: { plans }, campaign }: Context): Map<string, string | undefined> {
  return new Map(
    plans.heads(campaign.id).flatMap(({ name, digest }) => {
      const { settings, files } = plans.header(plans.versions(name)[0] ?? digest);
      return settings.scanners.length || settings.fixers.length
        ? files.map(([path, file]) => [path, file?.digest] as const)
        : [];
    }),
  );
}

/** Adds marks on a campaign's findings. Those address text that may be days old, or that only the scratch copy held. */
export function addMarks(context: Context, suppressions: Suppressions, marks: readonly Mark[]): void {
  const { ledger, campaign } = context;
  const scanned = scannedVersions(context);
  const entries = Map.groupBy(ledger.sheets.entries(campaign.id), (entry) => entry.path);
  for (const [path, own] of Map.groupBy(marks, (mark) => mark.path)) {
    suppressions.put(path, own);
    const byFinding = Map.groupBy(own, ({ finding }) => finding);
    let readAt = campaign.startedAt;
    for (const { bases, findings } of entries.get(path)?.map((entry) => ledger.sheets.load(entry)) ?? []) {
      const base = bases.find(([file]) => file === path)?.[1];
      const inSheet = findings.flatMap(({ id }) => byFinding.get(id) ?? []);
      if (!base || !inSheet.length) continue;
      const leftAt = ledger.transitions.lastLeft(campaign.repository, path, base);
      if (leftAt && leftAt < readAt) readAt = leftAt;
      const after = scanned.get(path) === base ? null : fileOf(ledger, scanned.get(path));
      const before = after && fileOf(ledger, base);
      if (!before) continue;
      const map = new PositionMap([[0, before.bytes.length, 0, after.bytes.length]]);
      suppressions.follow([{ path, before, after, map }], among(inSheet));
    }
    catchUp(ledger, suppressions, path, own, readAt);
  }
}

/** Remembers the fixes that a landing showed to be at fault. Call it before that landing's own changes are followed. */
export function rememberVetoes(
  context: Context,
  suppressions: Suppressions,
  landing: string,
  fixes: readonly Fix[],
  setbacks: readonly Setback[],
): void {
  const { ledger, campaign } = context;
  const reasons = new Map(setbacks.filter(({ culprit }) => culprit).map(({ n, reason }) => [n, reason]));
  if (!reasons.size) return;
  const verdict = {
    outcome: 'vetoed',
    decision: landing,
    at: new Date().toISOString(),
    campaign: campaign.id,
  } as const;
  const groupKeys = new Map<number, string>();
  const grouped = fixes.filter(({ group }) => group !== undefined);
  for (const members of Map.groupBy(grouped, ({ group }) => group).values()) {
    const [first, ...others] = members.map(({ n }) => n).filter((n) => reasons.has(n));
    if (first === undefined || members.length === 1) continue;
    // One mark stands for the group.
    for (const n of others) reasons.delete(n);
    const findings = ledger.sheets.findings(
      campaign.id,
      members.map(({ n }) => n),
    );
    groupKeys.set(first, groupKeyOf([...findings.values()].map(({ finding }) => finding)));
  }
  const culprits = Map.groupBy(ledger.sheets.findings(campaign.id, reasons.keys()).values(), ({ sheet }) => sheet);
  const marks = [...culprits].flatMap(([sheet, own]) => {
    const file = new SheetText(ledger.blobs, sheet);
    return own.map(
      ({ finding }): Mark => ({
        ...file.subjectOf(finding, finding.remediations[0]),
        ...verdict,
        group: groupKeys.get(finding.n),
        reason: clip(reasons.get(finding.n) ?? '', REASON_LENGTH),
      }),
    );
  });
  addMarks(context, suppressions, marks);
}
