// Runs a tool that prints a report, and tells findings from a crash.
import fs from 'node:fs';
import { type Command, clip, InputError, LIMITS, mebibytes } from '../../core/index.ts';
import { commandsFor } from '../../platform/scratch/placeholder.ts';
import type { Scratch } from '../../platform/scratch/scratch.ts';
import { readReport } from '../reports/read.ts';
import type { Report } from '../reports/report.ts';

const QUOTED_BYTES = 2000;
// From here on, the status is the shell's: not found, not executable, or killed.
const SHELL_STATUS = 126;
// How Python, Node.js, Go, Rust and Java end on an uncaught error. Lines printed before it look like a whole report.
const CRASH =
  /^(Traceback \(most recent call last\):|Node\.js v\d|panic: |thread '.*'.* panicked at |Exception in thread )/m;
const CRASH_BYTES = 65_536;

export interface ReporterOptions {
  /** What `{files}` stands for, relative to the root. All of the project's own files by default. */
  files?: readonly string[];
  /** Takes exit status 0 with no output for an empty report, which is how tsc and markdownlint say it. */
  allowSilence?: boolean;
}

/** One report for each batch of files that printed any, or why the command's word cannot be taken. */
type Reports = { reports: Report[]; failure?: undefined } | { reports?: undefined; failure: string };
export type ReporterResult = Reports & { milliseconds: number };

function readOutput(file: string): Report | InputError | undefined {
  if (fs.statSync(file).size > LIMITS.reportBytes)
    return new InputError(`its output is larger than ${mebibytes(LIMITS.reportBytes)}`);
  const bytes = fs.readFileSync(file);
  if (bytes.length < QUOTED_BYTES && !bytes.toString().trim()) return undefined;
  try {
    return readReport('its output', bytes);
  } catch (error) {
    if (error instanceof InputError) return error;
    throw error;
  }
}

/** @param from below zero to count from the end */
function excerptOf(file: string, from: number, length: number): string {
  const descriptor = fs.openSync(file, 'r');
  const bytes = Buffer.alloc(length);
  const start = from < 0 ? Math.max(0, fs.fstatSync(descriptor).size + from) : from;
  const read = fs.readSync(descriptor, bytes, 0, length, start);
  fs.closeSync(descriptor);
  return bytes.toString('utf8', 0, read);
}

const beginningOf = (file: string): string => clip(excerptOf(file, 0, QUOTED_BYTES + 1).trim(), QUOTED_BYTES);

const endsInCrash = (file: string): boolean => CRASH.test(excerptOf(file, -CRASH_BYTES, CRASH_BYTES));

async function runBatch(scratch: Scratch, command: Command, allowSilence: boolean): Promise<Report[] | string> {
  // The output goes to files, since a Node.js tool that exits early cuts short what it wrote to a pipe.
  using out = scratch.file();
  using error = scratch.file();
  const { exitCode, ending } = await scratch.run(command, { stdout: out.descriptor, stderr: error.descriptor });
  const failure = (cause: string): string =>
    scratch.inCheckout(`${ending}${cause}\n${beginningOf(error.path) || beginningOf(out.path)}`.trim());
  if (exitCode === null || exitCode >= SHELL_STATUS) return failure('');
  if (exitCode && [error.path, out.path].some(endsInCrash)) return failure(' on an uncaught error');
  const printed = readOutput(out.path);
  const logged = printed && !(printed instanceof InputError) ? undefined : readOutput(error.path);
  // Beside output that cannot be read, only a report with findings shows that stderr is where this tool reports.
  const isLogged = logged && !(logged instanceof InputError) && (!printed || logged.findings.length > 0);
  const report = isLogged ? logged : printed;
  if (report instanceof InputError) return failure(`. ${report.message}`);
  if (!report) return exitCode === 0 && allowSilence ? [] : failure(' and printed no report');
  // tsc, Pylint and Cargo have other statuses for "found something". With nothing found, such a status is a crash.
  if (exitCode > 1 && !report.findings.length) return failure('');
  for (const finding of report.findings) finding.message = scratch.inCheckout(finding.message);
  return [report];
}

/** Runs a command that prints a report in any known format. Its paths are the copy's. */
export async function runReporter(scratch: Scratch, command: Command, given: ReporterOptions): Promise<ReporterResult> {
  const { files = scratch.files, allowSilence = false } = given;
  const started = performance.now();
  const elapsed = (): number => Math.round(performance.now() - started);
  const reports: Report[] = [];
  for (const batch of commandsFor(command, files)) {
    const result = await runBatch(scratch, batch, allowSilence);
    if (typeof result === 'string') return { failure: `\`${command.run}\` ${result}`, milliseconds: elapsed() };
    reports.push(...result);
  }
  return { reports, milliseconds: elapsed() };
}
