// Turning a verdict on a campaign's findings into marks that stand in the files as they are now.
import { groupBy } from '../contracts/collections.js';
import { keyOfMark, type Mark } from '../contracts/marks.js';
import type { FileState, Plan, Setback } from '../contracts/records.js';
import { clip } from '../contracts/words.js';
import { SheetText } from '../identity/subject.js';
import type { Campaign } from '../ledger/campaigns.js';
import type { Ledger } from '../ledger/ledger.js';
import { NEW_FILE_MODE } from '../planning/render.js';
import type { Suppressions } from '../planning/suppression.js';
import { PositionMap } from '../regions/position-map.js';

const REASON_LENGTH = 2000;

/** Null also for a version that has been pruned. */
function fileOf(ledger: Ledger, digest: string | null): FileState | null {
  const bytes = digest && ledger.blobs.find(digest);
  return bytes ? { bytes, mode: NEW_FILE_MODE } : null;
}

const among = (marks: readonly Mark[]): ((mark: Mark) => boolean) => {
  const keys = new Set(marks.map(keyOfMark));
  return (mark) => keys.has(keyOfMark(mark));
};

/** Adds marks, and takes them through what Remedy has landed since the time at which their files were read. */
export function addMarks(
  ledger: Ledger,
  repository: string,
  suppressions: Suppressions,
  marks: readonly Mark[],
  readAt: string,
): void {
  const byPath = groupBy(marks, ({ path }) => path);
  for (const [path, own] of byPath) suppressions.put(path, own);
  const isNew = among(marks);
  for (const { path, newPath, before, after, splices } of ledger.transitions.since(repository, readAt, byPath.keys())) {
    const files = { before: fileOf(ledger, before), after: fileOf(ledger, after) };
    suppressions.follow([{ path, newPath: newPath ?? undefined, ...files, map: new PositionMap(splices) }], isNew);
  }
}

/** A finding of a later round is about text that only the scratch copy held. Its mark must also stand in the plan's base. */
export function rebaseLaterRounds(
  ledger: Ledger,
  suppressions: Suppressions,
  plan: Plan,
  marks: readonly Mark[],
): void {
  const later = plan.fixes.filter(({ round }) => round).map(({ n }) => n);
  const byFinding = groupBy(marks, ({ finding }) => finding);
  const marked = [...ledger.sheets.findings(plan.header.campaign, later).values()].filter(({ finding }) =>
    byFinding.has(finding.id),
  );
  for (const [{ path, bases }, own] of groupBy(marked, ({ sheet }) => sheet)) {
    const before = fileOf(ledger, bases.find(([base]) => base === path)?.[1] ?? null);
    const after = plan.files.get(path);
    if (!before || !after) continue;
    const map = new PositionMap([[0, before.bytes.length, 0, after.bytes.length]]);
    suppressions.follow(
      [{ path, before, after, map }],
      among(own.flatMap(({ finding }) => byFinding.get(finding.id) ?? [])),
    );
  }
}

/** Remembers the fixes that a landing showed to be at fault. Call it before that landing's own changes are followed. */
export function rememberVetoes(
  { ledger, campaign }: { ledger: Ledger; campaign: Campaign },
  suppressions: Suppressions,
  { landing, plan, setbacks }: { landing: string; plan: Plan; setbacks: readonly Setback[] },
): void {
  const reasons = new Map(setbacks.filter(({ culprit }) => culprit).map(({ n, reason }) => [n, reason]));
  if (!reasons.size) return;
  const verdict = {
    outcome: 'vetoed',
    decision: landing,
    at: new Date().toISOString(),
    campaign: campaign.id,
  } as const;
  const culprits = groupBy(ledger.sheets.findings(campaign.id, reasons.keys()).values(), ({ sheet }) => sheet);
  const marks = [...culprits].flatMap(([sheet, own]) => {
    const file = new SheetText(ledger.blobs, sheet);
    return own.map(
      ({ finding }): Mark => ({
        ...file.subjectOf(finding, finding.remediations[0]),
        ...verdict,
        reason: clip(reasons.get(finding.n) ?? '', REASON_LENGTH),
      }),
    );
  });
  addMarks(ledger, campaign.repository, suppressions, marks, campaign.startedAt);
  rebaseLaterRounds(ledger, suppressions, plan, marks);
}
