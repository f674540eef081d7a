// Turns the audit's broken references into findings with fixes.
import type { Evidence, Finding, FindingV1, KnowledgeStatus, Range, Replacement } from '../../core/index.ts';
import { canonicalHash, clip, compareText, sha256, some } from '../../core/index.ts';
import { assertionKey, evidenceOf, findingIdOf, separateTwins } from '../../platform/identity/finding-id.ts';
import { bytePosition } from '../reports/producers.ts';
import type { Report, ReportedFinding } from '../reports/report.ts';
import { SourceText } from '../reports/source-text.ts';
import { bytesAt, policyCoverage, type Router } from '../routing/router.ts';
import type { Audit } from './audit.ts';
import { ANALYZER, type Break } from './breaks.ts';

/** A break as a finding: with an id, byte positions and its route. */
export interface DocsFinding extends Finding {
  span: Range;
  status: KnowledgeStatus;
  break: Break;
  /** Present where history proves one successor, and policy lets it be proposed. */
  fix?: { title: string; edits: Replacement[] };
}

function findingOf(found: Break, text: SourceText, router: Router): DocsFinding {
  const { document, kind, claim, candidates, resolves, doubt } = found;
  const { path, outline } = document;
  const span = bytesAt(text, found);
  const edits = found.edits.map((edit) => ({ ...bytesAt(text, edit), text: edit.text }));
  const route = router.route({ path, text, outline, ranges: [span], cites: kind === 'link' ? 'link' : 'name' });
  const isAmbiguous = candidates.length > 1;
  const message = isAmbiguous && !resolves ? `${claim}; it may now be ${some(candidates)}` : claim;
  const finding: DocsFinding = {
    n: 0,
    id: '',
    tool: ANALYZER,
    rule: isAmbiguous ? 'ambiguous-reference' : 'broken-reference',
    message: doubt ? `${message}, but ${doubt}` : message,
    severity: resolves || doubt ? 'warn' : 'error',
    status: isAmbiguous ? 'unresolved' : doubt ? 'stale-or-unverified' : 'conflict',
    path,
    line: text.lines.indexAt(span.start) + 1,
    span,
    evidence: evidenceOf(text.lines, span, message),
    remediations: [],
    break: found,
    route,
    fix: candidates.length === 1 && !route ? { title: `Cite ${candidates[0]}`, edits } : undefined,
  };
  finding.id = findingIdOf(finding);
  return finding;
}

/** In path and position order. */
export function findingsOf(breaks: readonly Break[], router: Router): DocsFinding[] {
  const byDocument = [...Map.groupBy(breaks, ({ document }) => document)];
  return byDocument
    .sort(([a], [b]) => compareText(a.path, b.path))
    .flatMap(([{ bytes }, own]) => {
      const text = new SourceText(bytes);
      const findings = own.sort((a, b) => a.start - b.start).map((found) => findingOf(found, text, router));
      for (const twins of Map.groupBy(findings, ({ id }) => id).values())
        if (twins.length > 1) separateTwins(text.lines, twins);
      return findings;
    });
}

const digests = new WeakMap<Buffer, string>();

export function recordOf(finding: DocsFinding, provenance: FindingV1['provenance']): FindingV1 {
  const { id, rule, message, severity, status, line, evidence, route } = finding;
  const { document, kind, target, candidates, resolves } = finding.break;
  const path = clip(finding.path, 512);
  const contentHash = digests.getOrInsertComputed(document.bytes, () => sha256(document.bytes));
  const successors = candidates.slice(0, 32).map((candidate): Evidence => {
    if (resolves) return { source: 'code', path: clip(candidate, 512), context: 'an owner now' };
    return { source: 'derived', path, context: clip(`successor: ${candidate}`, 1024) };
  });
  return {
    type: 'finding',
    schemaVersion: 1,
    id,
    category: rule,
    assertion: { document: path, key: assertionKey(finding) },
    evidenceHash: canonicalHash(evidence),
    status,
    layer: 'L0',
    confidence: status === 'conflict' ? 1 : 0.5,
    severity,
    entities: [`document:${path}`, `${kind}:${target}`].map((entity) => clip(entity, 256)),
    evidence: [
      { source: 'documentation', path, lineStart: line, lineEnd: line, contentHash, context: evidence.line },
      { source: 'derived', path: clip(target, 512) || '.', context: clip(message, 1024) },
      ...successors,
    ],
    routing: route?.routing ?? 'proposed',
    generator: route?.generator && clip(route.generator, 512),
    coverage: route ? [policyCoverage(path, route)] : [],
    provenance,
  };
}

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
  const sources = new Map(Array.from(documents, ({ path, bytes }) => [path, bytes.toString()]));
  const gaps = coverage.filter(({ status }) => status !== 'complete');
  return { findings: findings.map(reported), sources, coverage: gaps };
}
