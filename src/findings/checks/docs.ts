// The documentation audit as a check. What policy routes away vetoes nothing, since no fix could mend it.
import { Lines, required, type Settings } from '../../core/index.ts';
import { Snapshot } from '../../platform/files/snapshot.ts';
import type { Cache } from '../../platform/ledger/database.ts';
import { auditDocs, auditSettingsOf } from '../docs/audit.ts';
import { ANALYZER } from '../docs/breaks.ts';
import { type Check, siteOf } from './check.ts';

export function docsCheck({ root, cache, settings }: { root: string; cache: Cache; settings: Settings }): Check {
  const audit = auditSettingsOf(root, required(settings.docs, 'The docs setting'), settings.generated);
  return {
    name: 'of the docs',
    producer: ANALYZER,
    async findings(overlay) {
      const lines = new Map<string, Lines>();
      return auditDocs(new Snapshot(root, overlay), cache, audit).findings.map((finding) => {
        const { rule, path, span, route } = finding;
        const { claim, document } = finding.break;
        const site = siteOf(
          lines.getOrInsertComputed(path, () => new Lines(document.bytes)),
          span,
        );
        return { rule, message: claim, severity: route ? 'warn' : finding.severity, path, ...site };
      });
    },
  };
}
