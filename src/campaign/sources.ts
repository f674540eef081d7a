import fs from 'node:fs';
import type { Origin } from '../intake/report-files.js';
import { readReport } from '../reports/read.js';
import type { Report } from '../reports/report.js';
import type { Configuration } from '../settings/settings.js';
import type { Step } from './step.js';

/** Findings about the checkout as it is. */
export interface Sourced {
  /** For "Read 3 findings from NAME". */
  name: string;
  report: Report;
  /** Where it differs from the folder that the command was given in. */
  origin?: Partial<Origin>;
  /** What a reviewer should know. */
  notes?: string[];
}

/**
 * Gives nothing unless the campaign asks for it, and throws InputError for what it cannot use. Nothing that its fixes
 * write is run before a signed decision; the user's own scanners and fixers go through `src/rounds` instead.
 */
export type Source = (step: Step, configuration: Configuration) => Sourced[] | Promise<Sourced[]>;

const reportFiles: Source = ({ campaign }, { options: { sourceRoot } }) =>
  campaign.request.reports.map(({ name, file, writtenAt }) => ({
    name,
    report: readReport(name, fs.readFileSync(file)),
    origin: { sourceRoot, writtenAt },
  }));

/** Of two fixes that conflict, the earlier source's lands. */
export const SOURCES: readonly Source[] = [reportFiles];
