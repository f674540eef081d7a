// The question that a campaign puts to the interpreter, and its reply as a report.
import { z } from 'zod';
import { clip, type Finding, type Lines } from '../../core/index.ts';
import { fromSimpleFix, SimpleFixSchema } from '../reports/formats/simple.ts';
import { bytePosition } from '../reports/producers.ts';
import type { ReportedFinding } from '../reports/report.ts';
import type { InterpreterRequest } from './ask.ts';

const EXCERPT_LINES = 5;
const EXCERPT_LENGTH = 4000;

const INSTRUCTIONS = `Each finding below has no fix. The working directory is a copy of the repository: read what you need; edits to it are discarded.
Print only JSON: {"proposals": [{"findingId", "path", "old", "new", "message"}]}. "path" is relative to the repository's root. "old" is exact text that occurs once in that file; where it occurs more often, add "line". Proposals with one findingId land together.
Leave a finding out where the text is right as it stands, as when it names an old thing on purpose, or where you cannot tell. Do not delete a citation to silence a finding. A person reviews every proposal.`;

const Proposals = z.array(SimpleFixSchema.extend({ findingId: z.string().optional() }));
export const ReplySchema = z.preprocess(
  (reply) => (Array.isArray(reply) ? { proposals: reply } : reply),
  z.object({ proposals: Proposals }),
);

export interface OpenFinding {
  finding: Finding;
  /** The text that its producer saw. */
  lines: Lines;
  /** Whether the checkout holds that same text. */
  isCurrent: boolean;
}

export function requestFor(open: readonly OpenFinding[]): InterpreterRequest {
  const findings = open.map(({ finding, lines }) => {
    const { id, tool, rule, severity, message, path, line, evidence, route, record } = finding;
    const first = Math.max(0, line - 1 - EXCERPT_LINES);
    const excerpt = lines.bytes.toString('utf8', lines.startOf(first), lines.startOf(line + EXCERPT_LINES));
    return {
      ...{ id, tool, rule, severity, message, path, line },
      text: evidence.text,
      excerpt: { line: first + 1, text: clip(excerpt, EXCERPT_LENGTH) },
      routing: route?.routing ?? 'proposed',
      reason: route?.reason,
      evidence: record?.evidence,
    };
  });
  return { task: 'propose-fixes', instructions: INSTRUCTIONS, findings };
}

/** A proposal that names an open finding becomes that finding's fix. Any other stands by itself. */
export function findingsIn(proposals: z.infer<typeof Proposals>, open: readonly OpenFinding[]): ReportedFinding[] {
  const byId = new Map(open.map((each) => [each.finding.id, each]));
  return [...Map.groupBy(proposals, ({ findingId }) => byId.get(findingId ?? ''))].flatMap(([asked, own]) => {
    const parts = own.map((proposal) => fromSimpleFix(proposal, 'interpreter'));
    if (!asked) return parts;
    const { id, tool, rule, message, severity, path, span, record } = asked.finding;
    const changes = parts.flatMap((part) => part.fixes.map((fix) => ({ ...fix, path: part.path })));
    const fix = {
      safety: 'unlabelled' as const,
      title: `From the interpreter: ${own[0]?.message ?? 'no reason given'}`,
      edits: changes.flatMap((change) => change.edits.map((edit) => ({ ...edit, path: change.path }))),
      operations: changes.some(({ operations }) => operations)
        ? changes.flatMap(({ operations }) => operations ?? [])
        : undefined,
    };
    const flagged = asked.isCurrent && span && bytePosition(span.start, span.end);
    const place = flagged || parts.find((part) => part.path === path)?.place;
    const group = own[0]?.group;
    return { id, tool, rule, message, severity, path, place, record, fixes: [fix], group, selfEvident: true };
  });
}
