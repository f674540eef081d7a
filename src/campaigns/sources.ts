import fs from 'node:fs';
import { specDrivenFixes } from '../agents/spec-driven/cycle/source.ts';
import type { Origin } from '../findings/import/report-files.ts';
import { ReportMemory } from '../findings/import/report-memory.ts';
import { readReport } from '../findings/reports/read.ts';
import type { Report } from '../findings/reports/report.ts';
import type { Configuration } from '../platform/settings/settings.ts';
import type { Step } from '../remediation/step.ts';
import { auditedDocs } from '../remediation/validate/docs.ts';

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
