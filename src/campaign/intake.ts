import fs from 'node:fs';
import path from 'node:path';
import { InputError } from '../contracts/errors.js';
import { canonicalHash } from '../contracts/hash.js';
import { counted } from '../contracts/words.js';
import { candidatesOf } from '../intake/candidates.js';
import { propose } from '../intake/proposal.js';
import { ReportFiles } from '../intake/report-files.js';
import { readReport } from '../reports/read.js';
import { campaignFolder } from '../settings/home.js';
import { headCommit } from '../workspace/git.js';
import { WritableFiles } from '../workspace/writable.js';
import { configurationOf, readAtRest, record, type Step } from './step.js';

function takeInReports(step: Step): void {
  const { ledger, home, campaign } = step;
  const { id, root, repository, request } = campaign;
  const { options, settings } = configurationOf(step);
  if (!request.reports.length) throw new InputError('Name a report file, or - to read one from standard input');
  const disk = new WritableFiles(root);
  const origin = { directory: path.join(root, request.directory), sourceRoot: options.sourceRoot };
  const reports = request.reports.map(({ name, file, writtenAt }) => {
    const report = readReport(name, fs.readFileSync(file));
    return {
      coverage: report.coverage ?? [],
      files: candidatesOf(report, new ReportFiles(report, { ...origin, writtenAt }, disk)),
    };
  });

  ledger.transaction(() => {
    if (ledger.campaigns.get(id).intake) return;
    const context = { ledger, home, repository, disk, settings, selector: options, firstNumber: 0 };
    const { sheets, content, movements } = propose(
      reports.flatMap(({ files }) => files),
      context,
    );
    const evidenceDigest = ledger.sheets.add(id, sheets);
    const findings = ledger.sheets.count(id);
    const commit = headCommit(root);
    const coverage = reports.flatMap((report) => report.coverage);
    ledger.campaigns.setIntake(id, {
      findings,
      configurationHash: canonicalHash(settings),
      commit,
      coverage,
      notes: [],
    });
    const names = request.reports.map(({ name }) => name).join(', ');
    record(step, { type: 'found', summary: `Read ${counted(findings, 'finding')} from ${names}`, movements });
    if (!content.fixes.length) return;
    ledger.plans.add({ name: id, campaign: id, repository, parent: null, settings, evidenceDigest }, content);
    ledger.plans.updateHead(id, { commit: commit ?? null });
  });
}

/** Takes the campaign's findings in, once, and returns the names of its open plans. */
export async function takeIn(step: Step): Promise<string[]> {
  const { ledger, home, campaign } = step;
  if (campaign.end) return [];
  try {
    if (!campaign.intake) await readAtRest(step, () => takeInReports(step));
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    ledger.campaigns.end(campaign.id, 'invalid', error.message);
  }
  fs.rmSync(path.join(campaignFolder(home, campaign.id), 'reports'), { recursive: true, force: true });
  return ledger.plans.heads(campaign.id).flatMap(({ name, phase }) => (phase === 'closed' ? [] : [name]));
}
