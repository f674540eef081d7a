// Keeps rejected and vetoed fixes from being offered again.
import type { Correction, FileChange, Suppression } from '../core/index.ts';
import { firstIndex, sha256, shortId, uniqueBy } from '../core/index.ts';
import type { FileFindings, Finding, SkippedFix, SkipReason } from '../core/model/records.ts';
import { keyOfSuppression } from '../core/model/suppression.ts';
import { type Outline, OutlinedText } from '../core/text/outline.ts';
import { evidenceHashOf } from '../platform/identity/finding-id.ts';
import { FindingsText } from '../platform/identity/subject.ts';
import type { Campaign } from '../platform/ledger/campaigns.ts';
import type { Ledger } from '../platform/ledger/ledger.ts';
import { type Placement, placementsIn, spotsAfter, withSpots } from './spots.ts';

// On a longer line a finding's evidence is only the part around it, so the rest of the line may change.
const LONG_LINE_BYTES = 256;

function skipReasonOf(suppression: Suppression): SkipReason {
  if (suppression.outcome === 'vetoed') {
    const retry = `\`remedy forget ${shortId(suppression.target)}\` offers it again`;
    const reason = `campaign ${suppression.campaign} vetoed it (${retry}): ${suppression.reason}`;
    return { outcome: 'vetoed', reason };
  }
  const what = suppression.kind === 'finding' ? 'the finding' : 'this correction, and the finding stays open';
  return { outcome: 'rejected', reason: `${suppression.by} rejected ${what} (${suppression.reason})` };
}

/** Names a group by all that it does. */
export const groupKeyOf = (members: readonly Finding[]): string =>
  sha256(String(members.map(({ remediations }) => remediations[0]?.id).sort()));

const groupOf = (suppression: Suppression): string | undefined =>
  suppression.outcome === 'vetoed' ? suppression.group : undefined;

type Match = { suppression: Suppression; finding: Finding; rewritten?: true };

function matchesByPlace({ fileFindings, text }: FindingsText, placements: readonly Placement[]): Match[] {
  const placed = fileFindings.findings
    .flatMap((finding) => (finding.span ? [{ finding, ...text.positionOf(finding.span.start) }] : []))
    .sort((a, b) => a.column - b.column);
  const byLine = Map.groupBy(placed, ({ line, finding }) => `${line} ${finding.rule}`);
  return placements.flatMap(({ suppression, spot: { from, to, rewritten }, line }) => {
    const row = byLine.get(`${line} ${suppression.rule}`) ?? [];
    const firstAt = (column: number): number => firstIndex(row.length, (at) => (row[at]?.column ?? 0) >= column);
    const there = row.slice(firstAt(from), firstAt(to + 1)).map(({ finding }) => finding);
    const same = there.filter(
      ({ evidence: { message, text } }) => message === suppression.message && text === suppression.text,
    );
    if (same.length || !rewritten) return same.map((finding) => ({ suppression, finding, rewritten }));
    const alike = there.filter(({ evidence }) => evidence.message === suppression.message);
    return (alike.length ? alike : there).map((finding) => ({ suppression, finding, rewritten }));
  });
}

/** Matches the suppressions that have no line: those about a whole file, imported, or on a long line. */
function matchesByEvidence(file: FindingsText, suppressions: readonly Suppression[]): Match[] {
  if (!suppressions.length) return [];
  const byEvidence = Map.groupBy(suppressions, ({ rule, evidenceHash }) => `${evidenceHash} ${rule}`);
  return file.fileFindings.findings.flatMap((finding) => {
    const line =
      finding.span && !finding.record && file.text.lines.rangeOf(file.text.lines.indexAt(finding.span.start));
    if (line && line.end - line.start <= LONG_LINE_BYTES) return [];
    return (byEvidence.get(`${evidenceHashOf(finding)} ${finding.rule}`) ?? [])
      .filter((suppression) => suppression.renamed || suppression.finding === finding.id)
      .map((suppression) => ({ suppression, finding }));
  });
}

/** The ids that a match holds back. */
function heldBy(file: FindingsText, { suppression, finding, rewritten }: Match): string[] {
  const { correction: known } = suppression;
  if (!known) return [finding.id];
  const offered = finding.remediations.map((each) => ({ id: each.id, ...file.correctionOf(each) }));
  // Other new text for the same old text is another correction. Over other old text it can be the same one.
  const tests: ((correction: Correction) => boolean)[] = [
    ({ whole }) => whole === known.whole,
    ({ old, gist }) => old !== known.old && gist === known.gist,
    ({ old }) =>
      old !== known.old && !!rewritten && suppression.outcome === 'vetoed' && suppression.tool === finding.tool,
  ];
  const test = tests.find((each) => offered.some(each));
  return test ? offered.filter(test).map(({ id }) => id) : [];
}

/** A repository's standing rejections and vetoes. Changes stay in memory until `save`. */
export class SuppressionSet {
  private readonly ledger: Ledger;
  readonly repository: string;
  private readonly paths: Set<string>;
  private readonly loaded = new Map<string, Suppression[]>();
  private readonly changed = new Set<string>();
  private readonly unsavedOutlines = new Map<string, Buffer>();

  constructor(ledger: Ledger, repository: string) {
    this.ledger = ledger;
    this.repository = repository;
    this.paths = new Set(ledger.suppressions.paths(repository));
  }

  get isEmpty(): boolean {
    return this.paths.size === 0;
  }

  concern(path: string): boolean {
    return this.paths.has(path);
  }

  private suppressionsOn(path: string): Suppression[] {
    if (!this.concern(path)) return [];
    return this.loaded.getOrInsertComputed(path, () => this.ledger.suppressions.on(this.repository, path));
  }

  private readonly outlineOf = (digest: string): Outline =>
    JSON.parse((this.unsavedOutlines.get(digest) ?? this.ledger.blobs.get(digest)).toString()) as Outline;

  /** The suppressions that hold back each of a file's findings and remediations, by id. */
  holding(fileFindings: FileFindings): Map<string, Suppression[]> {
    const holding = new Map<string, Suppression[]>();
    const suppressions = this.suppressionsOn(fileFindings.path).filter((suppression) => !groupOf(suppression));
    if (!suppressions.length) return holding;
    const file = new FindingsText(this.ledger.blobs, fileFindings);
    const placements = placementsIn(file.text, suppressions, this.outlineOf);
    const placed = new Set(placements.map(({ suppression }) => suppression));
    const unplaced = suppressions.filter((suppression) => !placed.has(suppression));
    for (const match of [...matchesByPlace(file, placements), ...matchesByEvidence(file, unplaced)])
      for (const id of heldBy(file, match)) holding.getOrInsert(id, []).push(match.suppression);
    return holding;
  }

  /** What holds back each of a file's findings and remediations, by id. The latest decision counts. */
  of(fileFindings: FileFindings): Map<string, SkipReason> {
    const latest = (suppressions: Suppression[]): Suppression => suppressions.reduce((a, b) => (b.at >= a.at ? b : a));
    return new Map([...this.holding(fileFindings)].map(([id, all]) => [id, skipReasonOf(latest(all))]));
  }

  /** What holds back exactly this group. A revised one is offered. */
  ofGroup(members: readonly Finding[]): SkipReason | undefined {
    const paths = [...new Set(members.map(({ path }) => path))];
    const suppressions = paths.flatMap((path) => this.suppressionsOn(path)).filter(groupOf);
    const key = suppressions.length ? groupKeyOf(members) : undefined;
    const suppression = suppressions.find((each) => groupOf(each) === key);
    return suppression && skipReasonOf(suppression);
  }

  /** Adds suppressions to a file, or replaces those that it has under the same name. */
  put(path: string, suppressions: readonly Suppression[]): void {
    if (!suppressions.length) return;
    this.loaded.set(path, uniqueBy([...this.suppressionsOn(path), ...suppressions], keyOfSuppression));
    this.paths.add(path);
    this.changed.add(path);
  }

  /**
   * Carries the suppressions through changes that Remedy made, to the lines and the file names that result.
   * @param only when not every suppression is to follow
   */
  follow(changes: readonly FileChange[], only?: (suppression: Suppression) => boolean): void {
    for (const { path, newPath, before, after, map } of changes) {
      const suppressions = this.suppressionsOn(path).filter((suppression) => only?.(suppression) ?? true);
      if (!suppressions.length || !before || !after) continue;
      const old = new OutlinedText(before.bytes);
      const now = new OutlinedText(after.bytes);
      const moved = spotsAfter(placementsIn(old, suppressions, this.outlineOf), old, now, map);
      if (moved.size) this.unsavedOutlines.set(now.digest, now.serialised);
      const followed = suppressions
        .map((suppression) => withSpots(suppression, moved.get(suppression) ?? []))
        .map((suppression): Suppression => (newPath ? { ...suppression, path: newPath, renamed: true } : suppression));
      // The old name keeps them too: another branch may still have it.
      this.put(path, followed);
      if (newPath) this.put(newPath, followed);
    }
  }

  save(): void {
    for (const outline of this.unsavedOutlines.values()) this.ledger.blobs.put(outline);
    for (const path of this.changed) this.ledger.suppressions.set(this.repository, path, this.suppressionsOn(path));
    this.changed.clear();
  }
}

/** Those of a campaign's findings that a standing rejection or veto holds back. */
export function suppressedFixes(ledger: Ledger, campaign: Campaign, among: (n: number) => boolean): SkippedFix[] {
  const suppressionSet = new SuppressionSet(ledger, campaign.repository);
  if (suppressionSet.isEmpty) return [];
  return ledger.findings
    .entries(campaign.id)
    .filter((file) => suppressionSet.concern(file.path) && file.ruleIndexes.some((_, at) => among(file.first + at)))
    .flatMap((entry) => {
      const fileFindings = ledger.findings.load(entry);
      const held = suppressionSet.of(fileFindings);
      return fileFindings.findings.flatMap(({ n, id, remediations: [offered] }) => {
        const skipReason = among(n) && (held.get(id) ?? held.get(offered?.id ?? ''));
        return skipReason ? [{ n, ...skipReason }] : [];
      });
    });
}
