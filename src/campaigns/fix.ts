// The usual campaign: it fixes what reports, scanners, the documentation audit and the interpreter propose.
import fs from 'node:fs';
import { ReportMemory } from '../findings/import/seen-file.ts';
import { readReport } from '../findings/reports/read.ts';
import { configuredChecks } from '../remediation/apply/checks.ts';
import { rememberVetoes } from '../remediation/decide/suppress.ts';
import type { Plugin } from '../remediation/plugin.ts';
import { auditedDocs } from '../remediation/validate/docs.ts';
import { interpret } from './interpreting.ts';
import { gather, type Source } from './sources.ts';

const reportFiles: Source = ({ campaign, ledger }, { options: { sourceRoot, reportRevision, independent } }) =>
  campaign.request.reports.map(({ name, file, writtenAt }) => {
    const bytes = fs.readFileSync(file);
    const report = readReport(name, bytes, { independent });
    const memory = new ReportMemory(ledger, campaign.repository, bytes);
    return { name, report, origin: { sourceRoot, writtenAt, revision: reportRevision, memory } };
  });

export const fixPlugin: Plugin = {
  source: (step) => gather(step, [reportFiles, auditedDocs], interpret),
  checks: configuredChecks,
  afterLanding: rememberVetoes,
  detectors(ledger, { id }, bound) {
    const states = ledger.events.findingStates(id);
    const fixes = ledger.landings.ofCampaign(id).flatMap(({ planDigest }) => ledger.plans.fixes(planDigest));
    const coverEveryFix = fixes.every(({ n, producer }) => producer || states.of(n).outcome !== 'applied');
    return { settings: { ...bound, sdd: undefined }, coverEveryFix };
  },
};
