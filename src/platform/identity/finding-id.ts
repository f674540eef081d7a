// Gives findings and remediations ids that survive unrelated edits.
import type { Change, Finding, Lines, Range, RelevantEvidence } from '../../core/index.ts';
import { canonicalHash, clip, sha256, withLf } from '../../core/index.ts';

const EVIDENCE_BYTES = 256;
const CONTEXT_LINES = 2;
const CONTEXT_REACH = 20;

/** The message without the line numbers and positions that an unrelated edit would change. */
export function lineFree(message: string): string {
  if (!/\d/.test(message)) return message;
  return message.replace(/\bL\d+:\s*|\s*\(line \d+\)|\s*\(\d+:\d+\)/g, '').replace(/\b(lines?) \d+(-\d+)?/gi, '$1 N');
}

/** What a finding says about its text, in terms that stay the same while that text does. */
export function evidenceOf(lines: Lines, span: Range | undefined, message: string): RelevantEvidence {
  const claim = clip(lineFree(message), 1024);
  if (!span) return { column: 0, line: '', message: claim, text: '' };
  const line = lines.rangeOf(lines.indexAt(span.start));
  const lead = lines.slice(Math.max(line.start, span.start - EVIDENCE_BYTES), span.start).trimStart();
  const rest = lines.slice(span.start, Math.min(line.end, span.start + EVIDENCE_BYTES));
  const text = lines.slice(span.start, Math.min(span.end, span.start + 2 * EVIDENCE_BYTES));
  return {
    column: lead.length,
    line: (lead + rest).trim(),
    message: claim,
    // Cut after the CRs are gone, so that a CRLF checkout gives the same evidence.
    text: clip(text.includes('\r') ? text.replaceAll('\r', '') : text, EVIDENCE_BYTES / 2),
  };
}

export const evidenceHashOf = (finding: Finding): string =>
  finding.record?.evidenceHash ?? canonicalHash(finding.evidence);

export const assertionKey = ({ evidence, rule }: Pick<Finding, 'evidence' | 'rule'>): string =>
  clip(evidence.text.trim() || evidence.message || rule, 512);

const ESCAPED = /[^ !#-[\]-\ud7ff]/;
const quoted = (text: string): string => (ESCAPED.test(text) ? JSON.stringify(text) : `"${text}"`);

/** The wire recipe, a hash of canonical JSON. That is spelled out here because stringifying cost more than hashing. */
export function findingIdOf(finding: Pick<Finding, 'evidence' | 'rule' | 'path'>): string {
  const { column, line, message, text, twin } = finding.evidence;
  const assertion = `{"document":${quoted(finding.path)},"key":${quoted(assertionKey(finding))}}`;
  const last = twin === undefined ? '' : `,"twin":${quoted(twin)}`;
  const evidence = `{"column":${column},"line":${quoted(line)},"message":${quoted(message)},"text":${quoted(text)}${last}}`;
  return `finding:${sha256(`{"assertion":${assertion},"category":${quoted(finding.rule)},"relevantEvidence":${evidence}}`)}`;
}

/** The nearest lines with any text, going up (-1) or down (1) from a line. */
export function neighbours(lines: Lines, index: number, direction: -1 | 1): string[] {
  const found: string[] = [];
  for (let distance = 1; distance <= CONTEXT_REACH && found.length < CONTEXT_LINES; distance++) {
    const at = index + distance * direction;
    if (at < 0 || at >= lines.starts.length) break;
    const { start, end } = lines.rangeOf(at);
    const text = lines.slice(start, Math.min(end, start + EVIDENCE_BYTES)).trim();
    if (text) found.push(text);
  }
  return found;
}

/** Gives findings that share an id their own: by the lines around them, and where those agree too, by order. */
export function separateTwins(lines: Lines, twins: readonly Finding[]): void {
  const contextOf = ({ line }: Finding): string =>
    sha256(JSON.stringify([neighbours(lines, line - 1, -1), neighbours(lines, line - 1, 1)])).slice(0, 16);
  for (const [context, alike] of Map.groupBy(twins, contextOf)) {
    alike.forEach((finding, ordinal) => {
      finding.evidence.twin = alike.length > 1 ? `${context}.${ordinal}` : context;
      finding.id = findingIdOf(finding);
    });
  }
}

/** What a correction does, apart from where: each old text with its replacement. */
export function correctionOf({ edits, operations }: Change, bytesOf: (path: string) => Buffer): string {
  let correction = operations ? JSON.stringify(operations) : '';
  for (const { path, start, end, text } of edits) {
    const old = withLf(bytesOf(path).toString('utf8', start, end));
    const now = withLf(text);
    correction += `\0${path}\0${old.length}:${old}${now.length}:${now}`;
  }
  return correction;
}

const remediationIdOf = (findingId: string, correction: string): string =>
  `remediation-${sha256(findingId + correction).slice(0, 32)}`;

/** Gives an id to each of a finding's remediations that has none. */
export function nameRemediations({ id, remediations }: Finding, bytesOf: (path: string) => Buffer): void {
  remediations.forEach((remediation, index) => {
    const correction = correctionOf(remediation, bytesOf);
    remediation.id ||= remediationIdOf(id, correction);
    // Two alternatives can make the same change in different places.
    if (remediations.findIndex((other) => other.id === remediation.id) < index)
      remediation.id = remediationIdOf(id, correction + index);
  });
}
