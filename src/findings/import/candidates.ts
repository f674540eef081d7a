// Gives a report's findings their byte positions and ids.
import type { Finding, Range, Remediation, SkipReason } from '../../core/index.ts';
import { attempt, compareText, FixError, Lines, NO_BYTES } from '../../core/index.ts';
import { evidenceOf, findingIdOf, nameRemediations, separateTwins } from '../../platform/identity/finding-id.ts';
import type { Place, Report, ReportedFinding } from '../reports/report.ts';
import { missing, resolveChange } from './changes.ts';
import { Placer } from './placer.ts';
import type { ReportFiles } from './report-files.ts';
import type { SeenFile } from './seen-file.ts';

const NO_LINES = new Lines(NO_BYTES);

/** A finding on its way into a campaign. */
export interface Candidate {
  finding: Finding;
  reported: ReportedFinding;
  /** Set when intake already shows that nothing can be done about it. */
  skip?: SkipReason;
  /** Its fix was placed by quoted text in a file that has changed since its producer saw it. */
  unconfirmed?: boolean;
}

/** One report's findings about one file. */
export type CandidateFile = { path: string; files: ReportFiles; seen?: SeenFile; candidates: Candidate[] };

function remediationsOf(reported: ReportedFinding, placer: Placer): Remediation[] | FixError {
  let remediations: Remediation[] = [];
  let failure: FixError | undefined;
  for (const fix of reported.fixes) {
    const change = attempt(() => resolveChange(fix, reported.path, placer));
    if (change instanceof FixError) failure ??= change;
    else if (change) {
      const { id = '', safety, title } = fix;
      remediations = remediations.concat({ id, safety, title, edits: change.edits, operations: change.operations });
    }
  }
  return failure && !remediations.length ? failure : remediations;
}

function statedLine(place: Place | undefined): number {
  if (place?.kind === 'offsets') return statedLine(place.also);
  if (place?.kind === 'hunk') return place.hunk.index + place.from + 1;
  return place?.kind === 'region' ? 1 : (place?.line ?? 1);
}

function candidateOf(reported: ReportedFinding, path: string, files: ReportFiles): Candidate {
  const file = files.see(reported.path);
  const { tool, rule, message, severity, place, record } = reported;
  let failure = file instanceof FixError ? file : undefined;
  let span: Range | undefined;
  let remediations: Remediation[] = [];
  const placer = new Placer(reported, files);
  if (!(file instanceof FixError)) {
    const flagged = place && file.exists ? placer.flagged(file, place) : undefined;
    const resolved = reported.setAside ? [] : remediationsOf(reported, placer);
    if (resolved instanceof FixError) failure = resolved;
    else remediations = resolved;
    if (!(flagged instanceof FixError)) span = flagged;
    else if (flagged === file.doubt && !reported.selfEvident && !remediations.length) failure ??= flagged;
    if (!file.exists && !remediations.length) failure ??= missing(file);
  }
  const lines = file instanceof FixError ? NO_LINES : file.text.lines;
  const line =
    span && (place?.kind !== 'lines' || placer.unconfirmed) ? lines.indexAt(span.start) + 1 : statedLine(place);
  const evidence = evidenceOf(lines, span, message);
  const finding: Finding = { n: 0, id: '', tool, rule, message, severity, path, line, span, evidence, remediations };
  finding.record = record;
  finding.cautions = placer.unproven && remediations.length ? ['unproven'] : undefined;
  finding.id = reported.id ?? findingIdOf(finding);
  const skip = reported.setAside ?? (failure && { outcome: failure.outcome, reason: failure.message });
  return { finding, reported, skip, unconfirmed: placer.unconfirmed };
}

/** Drops what the report merely repeats, and gives each remaining finding and remediation an id of its own. */
function identify({ seen, files, candidates }: CandidateFile): Candidate[] {
  const repeated = new Set<Candidate>();
  for (const alike of Map.groupBy(candidates, ({ finding }) => finding.id).values()) {
    if (alike.length === 1) continue;
    const keyOf = ({ finding, reported }: Candidate) =>
      JSON.stringify([finding.span ?? reported.place, finding.remediations]);
    const twins = [...Map.groupBy(alike, keyOf).values()];
    for (const same of twins) for (const repeat of same.slice(1)) repeated.add(repeat);
    const firsts = twins.map(([first]) => (first as Candidate).finding);
    if (twins.length > 1) separateTwins(seen?.text.lines ?? NO_LINES, firsts);
  }
  const distinct = repeated.size ? candidates.filter((candidate) => !repeated.has(candidate)) : candidates;
  const bytesOf = (path: string): Buffer => files.bytesAt(path) ?? NO_BYTES;
  for (const { finding } of distinct) nameRemediations(finding, bytesOf);
  return distinct;
}

/** A finding that shows a file to have changed also undoes the trust in those that were placed before it. */
function reconsider(byPath: CandidateFile[], files: ReportFiles): void {
  for (const { seen, candidates } of byPath) {
    if (seen && seen.freshness !== 'proved' && !seen.doubt && countsOtherLineEnds(seen, candidates))
      seen.condemn('its offsets count other line ends');
  }
  const changed = new Set([...files.seen()].filter(({ freshness }) => freshness === 'changed').map(({ path }) => path));
  if (!changed.size) return;
  for (const file of byPath) {
    file.candidates = file.candidates.map((candidate) => {
      const { finding, reported } = candidate;
      const isAffected =
        changed.has(file.path) || finding.remediations.some(({ edits }) => edits.some(({ path }) => changed.has(path)));
      return isAffected ? candidateOf(reported, file.path, files) : candidate;
    });
  }
}

/** A report's findings by file, in path and line order, with byte positions and ids. They have no numbers yet. */
export function candidatesOf(report: Report, files: ReportFiles): CandidateFile[] {
  const byPath = new Map<string, CandidateFile>();
  for (const reported of report.findings) {
    const file = files.see(reported.path);
    const seen = file instanceof FixError ? undefined : file;
    const path = seen?.path ?? files.displayPath(reported.path);
    const { candidates } = byPath.getOrInsertComputed(path, () => ({ path, files, seen, candidates: [] }));
    candidates.push(candidateOf(reported, path, files));
  }
  const sorted = [...byPath.values()].sort((a, b) => compareText(a.path, b.path));
  reconsider(sorted, files);
  for (const file of sorted) {
    file.candidates.sort(
      ({ finding: a }, { finding: b }) => a.line - b.line || (a.span?.start ?? 0) - (b.span?.start ?? 0),
    );
    file.candidates = identify(file);
  }
  return sorted;
}

const SPACE = 0x20;
const REACH = 200;

/**
 * Whether a report's offsets were counted with CRLF where the file has LF, or the other way round.
 * Its lines and columns are the same either way, and most fixes lie where their findings do.
 */
function countsOtherLineEnds({ text }: SeenFile, candidates: readonly Candidate[]): boolean {
  const { bytes } = text;
  const touches = (edit: Range, span: Range): boolean => {
    let { start, end } = span;
    while (span.start - start < REACH && (bytes[start - 1] ?? 0xff) <= SPACE) start--;
    while (end - span.end < REACH && (bytes[end] ?? 0xff) <= SPACE) end++;
    return edit.start <= end && edit.end >= start;
  };
  let inPlace = 0;
  let shifted = 0;
  for (const { finding, reported } of candidates) {
    const place = reported.fixes[0]?.edits[0]?.place;
    const edit = finding.remediations[0]?.edits[0];
    const { span, line } = finding;
    if (!edit || !span || line === 1 || reported.place?.kind !== 'lines' || place?.kind !== 'offsets' || place.also)
      continue;
    const shift = (text.usesCrlf ? 1 : -1) * (line - 1);
    if (touches(edit, span)) inPlace++;
    else if (edit.start + shift >= span.start && edit.end + shift <= span.end + 1) shifted++;
  }
  return shifted > 0 && shifted >= inPlace;
}
