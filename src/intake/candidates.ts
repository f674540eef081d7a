import { getOrAdd, groupBy } from '../contracts/collections.js';
import { attempt, FixError } from '../contracts/errors.js';
import { compareText } from '../contracts/hash.js';
import type { Finding, Range, Remediation, Setback } from '../contracts/records.js';
import { correctionOf, evidenceOf, findingIdOf, remediationIdOf, separateTwins } from '../identity/finding-id.js';
import { Lines } from '../regions/lines.js';
import type { Place, Report, ReportedFinding } from '../reports/report.js';
import { missing, rangeIn, resolveChange } from './changes.js';
import type { ReportFiles, SeenFile } from './report-files.js';

const NO_BYTES = Buffer.alloc(0);
const NO_LINES = new Lines(NO_BYTES);

/** A finding on its way into a campaign. */
export interface Candidate {
  finding: Finding;
  reported: ReportedFinding;
  /** Set when intake already shows that nothing can be done about it. */
  setback?: Omit<Setback, 'n'>;
}

/** One report's findings about one file. */
export interface CandidateFile {
  path: string;
  files: ReportFiles;
  seen?: SeenFile;
  candidates: Candidate[];
}

/** The flagged bytes. Where the columns cannot be trusted, the line still tells a person where to look. */
function spanOf(file: SeenFile, place: Place): Range | FixError {
  const span = attempt(() => rangeIn(file, place));
  if (!(span instanceof FixError) || span.outcome === 'stale' || place.kind !== 'lines') return span;
  return attempt(() => rangeIn(file, { kind: 'lines', counting: place.counting, line: place.line }));
}

function remediationsOf(reported: ReportedFinding, files: ReportFiles): Remediation[] | FixError {
  const remediations: Remediation[] = [];
  let failure: FixError | undefined;
  for (const fix of reported.fixes) {
    const change = attempt(() => resolveChange(fix, reported.path, files));
    if (change instanceof FixError) failure ??= change;
    else if (change) remediations.push({ id: fix.id ?? '', safety: fix.safety, title: fix.title, ...change });
  }
  return failure && !remediations.length ? failure : remediations;
}

function candidateOf(
  reported: ReportedFinding,
  path: string,
  file: SeenFile | FixError,
  files: ReportFiles,
): Candidate {
  const { tool, rule, message, severity, place, record } = reported;
  let failure = file instanceof FixError ? file : undefined;
  let span: Range | undefined;
  let remediations: Remediation[] = [];
  if (!(file instanceof FixError)) {
    const flagged = place && file.exists ? spanOf(file, place) : undefined;
    const resolved = reported.setAside ? [] : remediationsOf(reported, files);
    if (resolved instanceof FixError) failure = resolved;
    else remediations = resolved;
    if (!(flagged instanceof FixError)) span = flagged;
    // A finding that points past the file shows that the file is not the one that was analysed.
    else if (file.freshness !== 'proved' && flagged.outcome === 'stale' && !reported.selfEvident) failure ??= flagged;
    if (!file.exists && !remediations.length) failure ??= missing(file);
  }
  const lines = file instanceof FixError ? NO_LINES : file.text.lines;
  const line = place?.kind === 'lines' ? place.line : span ? lines.indexAt(span.start) + 1 : 1;
  const evidence = evidenceOf(lines, span, message);
  const finding: Finding = {
    n: 0,
    id: '',
    tool,
    rule,
    message,
    severity,
    path,
    line,
    span,
    evidence,
    remediations,
    record,
  };
  finding.id = reported.id ?? findingIdOf(finding);
  return {
    finding,
    reported,
    setback: reported.setAside ?? (failure && { outcome: failure.outcome, reason: failure.message }),
  };
}

/** Drops what the report merely repeats, and gives each remaining finding and remediation an id of its own. */
function identify({ seen, files, candidates }: CandidateFile): Candidate[] {
  const repeated = new Set<Candidate>();
  for (const alike of groupBy(candidates, ({ finding }) => finding.id).values()) {
    if (alike.length === 1) continue;
    const twins = [
      ...groupBy(alike, ({ finding, reported }) =>
        JSON.stringify([finding.span ?? reported.place, finding.remediations]),
      ).values(),
    ];
    for (const same of twins) for (const repeat of same.slice(1)) repeated.add(repeat);
    if (twins.length > 1)
      separateTwins(
        seen?.text.lines ?? NO_LINES,
        twins.map(([first]) => (first as Candidate).finding),
      );
  }
  const distinct = repeated.size ? candidates.filter((candidate) => !repeated.has(candidate)) : candidates;
  for (const { finding } of distinct) {
    finding.remediations.forEach((remediation, index) => {
      const correction = correctionOf(remediation, (path) => files.bytesAt(path) ?? NO_BYTES);
      remediation.id ||= remediationIdOf(finding.id, correction);
      // Two alternatives can make the same change in different places.
      if (finding.remediations.findIndex(({ id }) => id === remediation.id) < index) {
        remediation.id = remediationIdOf(finding.id, correction + index);
      }
    });
  }
  return distinct;
}

/** A report's findings by file, in path and line order, with byte positions and ids. They have no numbers yet. */
export function candidatesOf(report: Report, files: ReportFiles): CandidateFile[] {
  const byPath = new Map<string, CandidateFile>();
  for (const reported of report.findings) {
    const file = files.see(reported.path);
    const seen = file instanceof FixError ? undefined : file;
    const path = seen?.path ?? files.displayPath(reported.path);
    getOrAdd(byPath, path, () => ({ path, files, seen, candidates: [] })).candidates.push(
      candidateOf(reported, path, file, files),
    );
  }
  const sorted = [...byPath.values()].sort((a, b) => compareText(a.path, b.path));
  for (const file of sorted) {
    file.candidates.sort(
      (a, b) => a.finding.line - b.finding.line || (a.finding.span?.start ?? 0) - (b.finding.span?.start ?? 0),
    );
    file.candidates = identify(file);
  }
  return sorted;
}
