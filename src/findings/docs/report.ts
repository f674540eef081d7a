import type { FindingV1 } from '../../core/model/finding.ts';
import { bytePosition } from '../reports/producers.ts';
import type { Report, ReportedFinding } from '../reports/report.ts';
import type { Audit } from './audit.ts';
import { type DocsFinding, recordOf } from './findings.ts';

/** The findings as a campaign takes them in. */
export function reportOf({ findings, coverage }: Audit, provenance: FindingV1['provenance']): Report {
  const reported = (finding: DocsFinding): ReportedFinding => {
    const { id, tool, rule, message, severity, path, span, fix } = finding;
    const edits = fix?.edits.map(({ start, end, text }) => ({ place: bytePosition(start, end), text }));
    return {
      ...{ id, tool, rule, message, severity, path },
      place: bytePosition(span.start, span.end),
      fixes: edits ? [{ safety: finding.break.doubt ? 'unsafe' : 'safe', title: fix?.title, edits }] : [],
      whyNoFix: finding.break.candidates.length
        ? 'there are several candidates, and Remedy does not guess'
        : 'git history shows no successor',
      producer: tool,
      record: recordOf(finding, provenance),
    };
  };
  const documents = new Set(findings.map((finding) => finding.break.document));
  return {
    findings: findings.map(reported),
    sources: new Map(Array.from(documents, ({ path, bytes }) => [path, bytes.toString()])),
    coverage: coverage.filter(({ status }) => status !== 'complete'),
  };
}
