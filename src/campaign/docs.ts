import { auditDocs } from '../audit/audit.js';
import { reportOf } from '../audit/report.js';
import { auditSettingsOf, provenanceOf } from '../audit/settings.js';
import type { Origin } from '../intake/report-files.js';
import type { Report } from '../reports/report.js';
import type { Configuration } from '../settings/settings.js';
import { Snapshot } from '../snapshot/snapshot.js';
import { readAtRest, type Step } from './step.js';

/** The documentation audit as a source of findings. It runs in this process, on the working tree. */
export async function auditedDocs(
  step: Step,
  { settings }: Configuration,
): Promise<{ name: string; report: Report; origin: Origin }[]> {
  if (!settings.docs) return [];
  const { root } = step.campaign;
  const { memos } = step.ledger;
  const audit = auditSettingsOf(root, settings.docs, settings.generated);
  const result = await readAtRest(step, () => auditDocs(new Snapshot(root), memos, audit));
  const report = reportOf(result, provenanceOf(root, memos, audit));
  return [{ name: 'the documentation audit', report, origin: { directory: root } }];
}
