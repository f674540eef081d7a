import { firstIndex } from '../core/collections.ts';
import { sha256 } from '../core/hash.ts';
import { shortId } from '../core/model/ids.ts';
import type { Finding, Setback, Sheet } from '../core/model/records.ts';
import { type Correction, keyOfMark, type Mark } from '../core/model/suppression.ts';
import { type Outline, OutlinedText } from '../core/text/outline.ts';
import type { FileChange } from '../core/text/unified-diff.ts';
import { evidenceHashOf } from '../platform/identity/finding-id.ts';
import { SheetText } from '../platform/identity/subject.ts';
import type { Campaign } from '../platform/ledger/campaigns.ts';
import type { Ledger } from '../platform/ledger/ledger.ts';
import { type Sighting, sightingsIn, spotsAfter, withSpots } from './anchors.ts';

// On a longer line a finding's evidence is only the part around it, so the rest of the line may change.
const LONG_LINE_BYTES = 256;

export type Suppression = Omit<Setback, 'n'>;

function suppressionOf(mark: Mark): Suppression {
  if (mark.outcome === 'vetoed') {
    const retry = `\`remedy forget ${shortId(mark.target)}\` offers it again`;
    return { outcome: 'vetoed', reason: `campaign ${mark.campaign} vetoed it (${retry}): ${mark.reason}` };
  }
  const what = mark.kind === 'finding' ? 'the finding' : 'this correction, and the finding stays open';
  return { outcome: 'rejected', reason: `${mark.by} rejected ${what} (${mark.reason})` };
}

/** Names a group by all that it does. */
export const groupKeyOf = (members: readonly Finding[]): string =>
  sha256(String(members.map(({ remediations }) => remediations[0]?.id).sort()));

const groupOf = (mark: Mark): string | undefined => (mark.outcome === 'vetoed' ? mark.group : undefined);

interface Match {
  mark: Mark;
  finding: Finding;
  rewritten?: true;
}

function matchesByPlace({ sheet, text }: SheetText, sightings: readonly Sighting[]): Match[] {
  const placed = sheet.findings
    .flatMap((finding) => (finding.span ? [{ finding, ...text.positionOf(finding.span.start) }] : []))
    .sort((a, b) => a.column - b.column);
  const byLine = Map.groupBy(placed, ({ line, finding }) => `${line} ${finding.rule}`);
  return sightings.flatMap(({ mark, spot: { from, to, rewritten }, line }) => {
    const row = byLine.get(`${line} ${mark.rule}`) ?? [];
    const firstAt = (column: number): number => firstIndex(row.length, (at) => (row[at]?.column ?? 0) >= column);
    const there = row.slice(firstAt(from), firstAt(to + 1)).map(({ finding }) => finding);
    const same = there.filter(({ evidence }) => evidence.message === mark.message && evidence.text === mark.text);
    if (same.length || !rewritten) return same.map((finding) => ({ mark, finding, rewritten }));
    const alike = there.filter(({ evidence }) => evidence.message === mark.message);
    return (alike.length ? alike : there).map((finding) => ({ mark, finding, rewritten }));
  });
}

/** For the marks that no line speaks for: about a whole file, imported, or on a long line. */
function matchesByEvidence(file: SheetText, marks: readonly Mark[]): Match[] {
  if (!marks.length) return [];
  const byEvidence = Map.groupBy(marks, ({ rule, evidenceHash }) => `${evidenceHash} ${rule}`);
  return file.sheet.findings.flatMap((finding) => {
    const line =
      finding.span && !finding.record && file.text.lines.rangeOf(file.text.lines.indexAt(finding.span.start));
    if (line && line.end - line.start <= LONG_LINE_BYTES) return [];
    return (byEvidence.get(`${evidenceHashOf(finding)} ${finding.rule}`) ?? [])
      .filter((mark) => mark.renamed || mark.finding === finding.id)
      .map((mark) => ({ mark, finding }));
  });
}

/** The ids that a match holds back. */
function heldBy(file: SheetText, { mark, finding, rewritten }: Match): string[] {
  const { correction: known } = mark;
  if (!known) return [finding.id];
  const offered = finding.remediations.map((each) => ({ id: each.id, ...file.correctionOf(each) }));
  // Other new text for the same old text is another correction. Over other old text it can be the same one.
  const tests: ((correction: Correction) => boolean)[] = [
    ({ whole }) => whole === known.whole,
    ({ old, gist }) => old !== known.old && gist === known.gist,
    ({ old }) => old !== known.old && !!rewritten && mark.outcome === 'vetoed' && mark.tool === finding.tool,
  ];
  const test = tests.find((each) => offered.some(each));
  return test ? offered.filter(test).map(({ id }) => id) : [];
}

/** A repository's standing rejections and vetoes. Changes stay in memory until `save`. */
export class Suppressions {
  private readonly ledger: Ledger;
  readonly repository: string;
  private readonly paths: Set<string>;
  private readonly loaded = new Map<string, Mark[]>();
  private readonly changed = new Set<string>();
  private readonly unsavedOutlines = new Map<string, Buffer>();

  constructor(ledger: Ledger, repository: string) {
    this.ledger = ledger;
    this.repository = repository;
    this.paths = new Set(ledger.marks.paths(repository));
  }

  get isEmpty(): boolean {
    return this.paths.size === 0;
  }

  concern(path: string): boolean {
    return this.paths.has(path);
  }

  private marksOn(path: string): Mark[] {
    return this.concern(path)
      ? this.loaded.getOrInsertComputed(path, () => this.ledger.marks.on(this.repository, path))
      : [];
  }

  private readonly outlineOf = (digest: string): Outline =>
    JSON.parse((this.unsavedOutlines.get(digest) ?? this.ledger.blobs.get(digest)).toString()) as Outline;

  /** The marks that hold back each of the sheet's findings and remediations, by id. */
  holding(sheet: Sheet): Map<string, Mark[]> {
    const holding = new Map<string, Mark[]>();
    const marks = this.marksOn(sheet.path).filter((mark) => !groupOf(mark));
    if (!marks.length) return holding;
    const file = new SheetText(this.ledger.blobs, sheet);
    const sightings = sightingsIn(file.text, marks, this.outlineOf);
    const sighted = new Set(sightings.map(({ mark }) => mark));
    const unsighted = marks.filter((mark) => !sighted.has(mark));
    for (const match of [...matchesByPlace(file, sightings), ...matchesByEvidence(file, unsighted)])
      for (const id of heldBy(file, match)) holding.getOrInsert(id, []).push(match.mark);
    return holding;
  }

  /** What holds back each of the sheet's findings and remediations, by id. The latest word counts. */
  of(sheet: Sheet): Map<string, Suppression> {
    const latest = (marks: Mark[]): Mark => marks.reduce((a, b) => (b.at >= a.at ? b : a));
    return new Map([...this.holding(sheet)].map(([id, marks]) => [id, suppressionOf(latest(marks))]));
  }

  /** What holds back exactly this group. A revised one is offered. */
  ofGroup(members: readonly Finding[]): Suppression | undefined {
    const marks = [...new Set(members.map(({ path }) => path))].flatMap((path) => this.marksOn(path)).filter(groupOf);
    const key = marks.length ? groupKeyOf(members) : undefined;
    const mark = marks.find((each) => groupOf(each) === key);
    return mark && suppressionOf(mark);
  }

  /** Adds marks to a file, or replaces those that it has under the same name. */
  put(path: string, marks: readonly Mark[]): void {
    if (!marks.length) return;
    this.loaded.set(path, [
      ...new Map([...this.marksOn(path), ...marks].map((mark) => [keyOfMark(mark), mark])).values(),
    ]);
    this.paths.add(path);
    this.changed.add(path);
  }

  /**
   * Carries the marks through changes that Remedy made, to the lines and the file names that result.
   * @param only when not every mark is to follow
   */
  follow(changes: readonly FileChange[], only?: (mark: Mark) => boolean): void {
    for (const { path, newPath, before, after, map } of changes) {
      const marks = this.marksOn(path).filter((mark) => only?.(mark) ?? true);
      if (!marks.length || !before || !after) continue;
      const [old, now] = [new OutlinedText(before.bytes), new OutlinedText(after.bytes)];
      const moved = spotsAfter(sightingsIn(old, marks, this.outlineOf), old, now, map);
      if (moved.size) this.unsavedOutlines.set(now.digest, now.serialised);
      const followed = marks
        .map((mark) => withSpots(mark, moved.get(mark) ?? []))
        .map((mark): Mark => (newPath ? { ...mark, path: newPath, renamed: true } : mark));
      // The old name keeps them too: another branch may still have it.
      this.put(path, followed);
      if (newPath) this.put(newPath, followed);
    }
  }

  save(): void {
    for (const outline of this.unsavedOutlines.values()) this.ledger.blobs.put(outline);
    for (const path of this.changed) this.ledger.marks.set(this.repository, path, this.marksOn(path));
    this.changed.clear();
  }
}

/** Those of a campaign's findings that a standing rejection or veto holds back. */
export function suppressedFixes(ledger: Ledger, campaign: Campaign, among: (n: number) => boolean): Setback[] {
  const suppressions = new Suppressions(ledger, campaign.repository);
  if (suppressions.isEmpty) return [];
  return ledger.sheets
    .entries(campaign.id)
    .filter(
      ({ path, first, ruleIndexes }) => suppressions.concern(path) && ruleIndexes.some((_, at) => among(first + at)),
    )
    .flatMap((entry) => {
      const sheet = ledger.sheets.load(entry);
      const held = suppressions.of(sheet);
      return sheet.findings.flatMap(({ n, id, remediations: [offered] }) => {
        const suppression = among(n) && (held.get(id) ?? held.get(offered?.id ?? ''));
        return suppression ? [{ n, ...suppression }] : [];
      });
    });
}
