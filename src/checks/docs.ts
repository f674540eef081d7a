import { auditDocs } from '../audit/audit.js';
import { ANALYZER } from '../audit/gaps.js';
import { auditSettingsOf } from '../audit/settings.js';
import { getOrAdd, required } from '../contracts/collections.js';
import type { Settings } from '../contracts/records.js';
import type { Memos } from '../ledger/memos.js';
import { Lines } from '../regions/lines.js';
import { Snapshot } from '../snapshot/snapshot.js';
import { type Check, siteOf } from './check.js';

/** The documentation audit as a check. What policy routes away vetoes nothing, since no fix could mend it. */
export function docsCheck({ root, memos, settings }: { root: string; memos: Memos; settings: Settings }): Check {
  const audit = auditSettingsOf(root, required(settings.docs, 'The docs setting'), settings.generated);
  return {
    name: 'of the docs',
    producer: ANALYZER,
    async findings(overlay) {
      const lines = new Map<string, Lines>();
      return auditDocs(new Snapshot(root, overlay), memos, audit).findings.map((finding) => {
        const { rule, path, span, route } = finding;
        const { claim, document } = finding.break;
        const site = siteOf(
          getOrAdd(lines, path, () => new Lines(document.bytes)),
          span,
        );
        return { rule, message: claim, severity: route ? 'warn' : finding.severity, path, ...site };
      });
    },
  };
}
