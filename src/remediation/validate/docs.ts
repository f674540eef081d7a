// Lets the documentation audit propose fixes, and confirm those that have moved.
import { type Fix, InputError, type Replacement, type Settings } from '../../core/index.ts';
import { auditDocs, auditSettingsOf, provenanceOf } from '../../findings/docs/audit.ts';
import { ANALYZER } from '../../findings/docs/breaks.ts';
import { reportOf } from '../../findings/docs/findings.ts';
import type { Origin } from '../../findings/import/report-files.ts';
import type { Report } from '../../findings/reports/report.ts';
import { Snapshot } from '../../platform/files/snapshot.ts';
import type { Configuration } from '../../platform/settings/settings.ts';
import { readAtRest, type Step } from '../step.ts';

type Audited = { name: string; report: Report; origin: Origin };

/** The documentation audit as a source of findings. It runs in this process, on the working tree. */
export async function auditedDocs(step: Step, { settings }: Configuration): Promise<Audited[]> {
  if (!settings.docs) return [];
  const { root } = step.campaign;
  const { cache } = step.ledger;
  const audit = auditSettingsOf(root, settings.docs, settings.generated);
  const result = await readAtRest(step, () => auditDocs(new Snapshot(root), cache, { ...audit, searchesFar: true }));
  const report = reportOf(result, provenanceOf(root, step.ledger, audit));
  return [{ name: 'the documentation audit', report, origin: { directory: root } }];
}

const keyOf = (path: string | undefined, edits: readonly Replacement[]): string =>
  JSON.stringify([path, edits.map(({ start, end, text }) => [start, end, text])]);

function fixesNow({ campaign: { root }, ledger }: Step, { docs, generated }: Settings): Set<string> {
  try {
    const settings = docs && auditSettingsOf(root, docs, generated);
    const audit = settings && auditDocs(new Snapshot(root), ledger.cache, { ...settings, searchesFar: true });
    return new Set(audit?.findings.flatMap(({ path, fix }) => (fix ? keyOf(path, fix.edits) : [])));
  } catch (error) {
    // The revision that it compared with is gone, so it can vouch for nothing.
    if (error instanceof InputError) return new Set();
    throw error;
  }
}

/** Whether a fix of the audit that has moved in a changed file is one that the audit, run again, proposes. */
export function auditConfirms(step: Step, settings: Settings): (fix: Fix) => boolean {
  let proposed: Set<string> | undefined;
  return ({ producer, edits }) => {
    if (producer !== ANALYZER) return false;
    proposed ??= fixesNow(step, settings);
    return proposed.has(keyOf(edits[0]?.path, edits));
  };
}
