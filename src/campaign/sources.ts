import fs from 'node:fs';
import type { Origin } from '../intake/report-files.ts';
import { ReportMemory } from '../intake/report-memory.ts';
import { readReport } from '../reports/read.ts';
import type { Report } from '../reports/report.ts';
import { specDrivenFixes } from '../sdd/cycle/source.ts';
import type { Configuration } from '../settings/settings.ts';
import { auditedDocs } from './docs.ts';
import type { Step } from './step.ts';

/** Findings about the checkout as it is. */
export interface Sourced {
  /** For "Read 3 findings from NAME". */
  name: string;
  report: Report;
  /** Where it differs from the folder that the command was given in. */
  origin?: Partial<Origin>;
  /** What a reviewer should know. */
  notes?: string[];
  /** Set when its findings take the place of the other sources' findings with the same ids. */
  answers?: true;
}

/**
 * Gives nothing unless the campaign asks for it, and throws InputError for what it cannot use. Nothing that its fixes
 * write is run before a signed decision; the user's own scanners and fixers go through `src/rounds` instead.
 */
export type Source = (step: Step, configuration: Configuration) => Sourced[] | Promise<Sourced[]>;

const reportFiles: Source = ({ campaign, ledger }, { options: { sourceRoot, reportRevision, independent } }) =>
  campaign.request.reports.map(({ name, file, writtenAt }) => {
    const bytes = fs.readFileSync(file);
    const report = readReport(name, bytes, { independent });
    const memory = new ReportMemory(ledger, campaign.repository, bytes);
    return { name, report, origin: { sourceRoot, writtenAt, revision: reportRevision, memory } };
  });

/** Of two fixes that conflict, the earlier source's lands. */
export const SOURCES: readonly Source[] = [reportFiles, auditedDocs, specDrivenFixes];
