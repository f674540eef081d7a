// Makes checks of the user's commands.
import path from 'node:path';
import { attempt, type Command, type Coverage, FixError, Lines, type Settings, sha256 } from '../../core/index.ts';
import { WritableFiles } from '../../platform/files/tree.ts';
import { commandsFor, filesLike } from '../../platform/scratch/placeholder.ts';
import type { Scratch } from '../../platform/scratch/scratch.ts';
import { commandKey } from '../../platform/settings/settings.ts';
import { Placer } from '../import/placer.ts';
import { ReportFiles } from '../import/report-files.ts';
import type { SeenFile } from '../import/seen-file.ts';
import type { Place, Report } from '../reports/report.ts';
import { runReporter } from '../scan/reporter.ts';
import type { Baselines } from './baselines.ts';
import { type Check, CheckFailure, type CheckFinding, type Overlay, type Site, siteOf, WHOLE_FILE } from './check.ts';

// Their way to report nothing is to print nothing. Any other command's silence could be anything.
const SILENT_WHEN_CLEAN = /\b(tsc|tsgo|markdownlint|flake8|yamllint|gofmt|shellcheck|cargo)\b/;

function siteIn(file: SeenFile, lines: Lines, place: Place, placer: Placer): Site {
  const isPoint =
    place.kind === 'lines' && place.endColumn === undefined && (place.endLine ?? place.line) === place.line;
  const span = isPoint ? undefined : attempt(() => placer.edited(file, place));
  if (span && !(span instanceof FixError)) return siteOf(lines, span);
  if (place.kind !== 'lines') return WHOLE_FILE;
  // Lines can be told even where columns cannot, as in a file that is not UTF-8.
  const start = lines.startOf(place.line - 1);
  return siteOf(lines, { start, end: (place.endLine ?? 0) > place.line ? lines.startOf(place.endLine ?? 0) : start });
}

const blindnessOf = ({ coverage }: Report): Coverage | undefined =>
  coverage?.find(({ status, scope }) => status === 'not-analyzed' && scope === '.');

function findingsOf(report: Report, files: ReportFiles, scratch: Scratch): CheckFinding[] {
  const linesOf = new Map<SeenFile, Lines>();
  const findings: CheckFinding[] = report.findings
    .filter(({ setAside }) => setAside?.outcome !== 'excluded')
    .map((finding) => {
      const { rule, message, severity, path: written, place } = finding;
      const file = files.see(written);
      const claim = { rule, message, severity };
      if (file instanceof FixError)
        return { ...claim, path: scratch.inCheckout(files.displayPath(written)), ...WHOLE_FILE };
      const lines = linesOf.getOrInsertComputed(file, () => new Lines(file.text.bytes));
      const site = place ? siteIn(file, lines, place, new Placer(finding, files)) : WHOLE_FILE;
      return { ...claim, path: file.path, ...site };
    });
  // A compiler says the same about the same bytes for each target that it builds.
  const keyOf = (finding: CheckFinding): unknown => (finding.hasSpan ? JSON.stringify(finding) : finding);
  return [...new Map(findings.map((finding) => [keyOf(finding), finding])).values()];
}

const nameOf = ({ run }: Command): string => `\`${run}\``;

function contentKeyOf(scratch: Scratch, command: Command, files: readonly string[], overlay: Overlay): string {
  const present = files.filter((file) => overlay.get(file) !== null);
  return sha256(JSON.stringify([commandsFor(command, present), scratch.contentKey(overlay)]));
}

/** Keeps a scan of the checkout's own files as that scanner's baseline, which saves a run after approval. */
export function seedBaseline(
  baselines: Baselines,
  scratch: Scratch,
  scan: { command: Command; given: readonly string[]; reports: readonly Report[]; files: ReportFiles },
): void {
  const { command, given, reports, files } = scan;
  if (reports.some(blindnessOf)) return;
  const findings = reports.flatMap((report) => findingsOf(report, files, scratch));
  baselines.put(nameOf(command), contentKeyOf(scratch, command, given, new Map()), findings);
}

/** Each `--check` and each scanner as a check that runs in the scratch copy. */
export function commandChecks(scratch: Scratch, { checks, scanners }: Settings, changed: readonly string[]): Check[] {
  const scannerKeys = new Set(scanners.map(commandKey));
  const commands = new Map([...checks, ...scanners].map((command) => [commandKey(command), command]));
  return [...commands].map(([key, command]) => {
    const candidates = filesLike(changed, scratch.files, command);
    return {
      name: nameOf(command),
      producer: scannerKeys.has(key) ? key : undefined,
      contentKey: (overlay) => contentKeyOf(scratch, command, candidates, overlay),
      async findings(overlay) {
        scratch.revert();
        scratch.set(overlay);
        const files = candidates.filter((file) => overlay.get(file) !== null);
        const allowSilence = scannerKeys.has(key) || SILENT_WHEN_CLEAN.test(command.run);
        const { reports, failure } = await runReporter(scratch, command, { files, allowSilence });
        if (!reports) throw new CheckFailure(failure.replace(nameOf(command), 'it'));
        const edited = scratch.changes().find(({ path: file }) => overlay.has(file));
        if (edited) throw new CheckFailure(`it changed ${edited.path}, so its report is about other bytes`);
        const origin = { directory: path.join(scratch.root, command.cwd), justMade: true };
        return reports.flatMap((report) => {
          const blind = blindnessOf(report);
          if (blind) throw new CheckFailure(`it analysed nothing${blind.reason ? ` (${blind.reason})` : ''}`);
          return findingsOf(report, new ReportFiles(report, origin, new WritableFiles(scratch.root)), scratch);
        });
      },
    };
  });
}
