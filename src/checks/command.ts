import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { getOrAdd } from '../contracts/collections.js';
import { attempt, FixError } from '../contracts/errors.js';
import { sha256 } from '../contracts/hash.js';
import type { Command, Settings } from '../contracts/records.js';
import { Placer } from '../intake/placer.js';
import { ReportFiles } from '../intake/report-files.js';
import type { SeenFile } from '../intake/seen-file.js';
import { Lines } from '../regions/lines.js';
import type { Place, Report } from '../reports/report.js';
import { takesFiles } from '../scratch/placeholder.js';
import { runReporter } from '../scratch/reporter.js';
import type { Scratch } from '../scratch/scratch.js';
import { commandKey } from '../settings/settings.js';
import { WritableFiles } from '../workspace/writable.js';
import { type Check, CheckFailure, type CheckFinding, type Overlay, type Site, siteOf, WHOLE_FILE } from './check.js';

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

function findingsOf(report: Report, scratch: Scratch, command: Command): CheckFinding[] {
  const origin = { directory: path.join(scratch.root, command.cwd), justMade: true };
  const files = new ReportFiles(report, origin, new WritableFiles(scratch.root));
  const linesOf = new Map<SeenFile, Lines>();
  const blind = report.coverage?.find(({ status, scope }) => status === 'not-analyzed' && scope === '.');
  if (blind) throw new CheckFailure(`it analysed nothing${blind.reason ? ` (${blind.reason})` : ''}`);
  return report.findings
    .filter(({ setAside }) => setAside?.outcome !== 'excluded')
    .map((finding) => {
      const { rule, message, severity, path: written, place } = finding;
      const file = files.see(written);
      const claim = { rule, message, severity };
      if (file instanceof FixError)
        return { ...claim, path: scratch.inCheckout(files.displayPath(written)), ...WHOLE_FILE };
      const lines = getOrAdd(linesOf, file, () => new Lines(file.text.bytes));
      return {
        ...claim,
        path: file.path,
        ...(place ? siteIn(file, lines, place, new Placer(finding, files)) : WHOLE_FILE),
      };
    });
}

/** Names the content of the project's own files under any overlay. The copy must be as it was made. */
function contentKeys(scratch: Scratch): (overlay: Overlay) => string {
  const digests = new Map(scratch.files.map((file) => [file, sha256(fs.readFileSync(path.join(scratch.root, file)))]));
  return (overlay) => {
    const hash = createHash('sha256');
    for (const file of [...new Set([...digests.keys(), ...overlay.keys()])].sort()) {
      const state = overlay.get(file);
      if (state !== null) hash.update(`${file}\0${state ? sha256(state.bytes) : digests.get(file)}\0`);
    }
    return hash.digest('hex');
  };
}

/**
 * Each `--check` and each scanner as a check that runs in the scratch copy.
 * @param changed what `{files}` stands for, before and after alike
 */
export function commandChecks(scratch: Scratch, { checks, scanners }: Settings, changed: readonly string[]): Check[] {
  const scannerKeys = new Set(scanners.map(commandKey));
  const keyOf = contentKeys(scratch);
  const commands = new Map([...checks, ...scanners].map((command) => [commandKey(command), command]));
  return [...commands].map(([key, command]) => ({
    name: `\`${command.run}\``,
    producer: scannerKeys.has(key) ? key : undefined,
    contentKey: (overlay) => sha256(JSON.stringify([key, keyOf(overlay), takesFiles(command) && changed])),
    async findings(overlay) {
      scratch.revert();
      scratch.set(overlay);
      const files = changed.filter((file) => fs.existsSync(path.join(scratch.root, file)));
      const allowSilence = scannerKeys.has(key) || SILENT_WHEN_CLEAN.test(command.run);
      const { reports, failure } = await runReporter(scratch, command, { files, allowSilence });
      if (!reports) throw new CheckFailure(failure.replace(`\`${command.run}\``, 'it'));
      const edited = scratch.changes().find(({ path: file }) => overlay.has(file));
      if (edited) throw new CheckFailure(`it changed ${edited.path}, so its report is about other bytes`);
      return reports.flatMap((report) => findingsOf(report, scratch, command));
    },
  }));
}
