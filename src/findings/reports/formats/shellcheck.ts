// Reads ShellCheck's JSON output.
import { z } from 'zod';
import { LIMITS } from '../../../core/index.ts';
import { hasEntryWith, hasKeys, parseEntries, parseWhole } from '../json.ts';
import { CODE_POINTS_WITH_BOM, linePosition, severityNamed } from '../producers.ts';
import type { Counting, Position, Reader, ReportedFinding, ReportedFix } from '../report.ts';

const TOOL = 'shellcheck';
const TAB_STOPS: Counting = { ...CODE_POINTS_WITH_BOM, tabWidth: 8 };

const SpanSchema = z.object({ line: z.number(), column: z.number(), endLine: z.number(), endColumn: z.number() });
const ReplacementSchema = SpanSchema.extend({
  replacement: z.string(),
  precedence: z.int(),
  insertionPoint: z.enum(['beforeStart', 'afterEnd']),
});
const CommentSchema = SpanSchema.extend({
  file: z.string(),
  level: z.string(),
  code: z.number(),
  message: z.string(),
  fix: z.object({ replacements: z.array(ReplacementSchema) }).nullish(),
});

/** At one point, what closes a token comes before what opens one; the deeper, then the later fix is nearer its token. */
function orderOf({ precedence, insertionPoint }: z.infer<typeof ReplacementSchema>, serial: number): number {
  return (insertionPoint === 'afterEnd' ? 1 : -1) * (precedence * LIMITS.findings + serial);
}

function findingsOf(comments: unknown[], counting: Counting): ReportedFinding[] {
  const positionOf = (span: z.infer<typeof SpanSchema>): Position =>
    linePosition(counting, span.line, span.column, span.endLine, span.endColumn);
  // Comments that carry one fix share its serial, so that it is made once.
  const serials = new Map<string, number>();
  return parseEntries(CommentSchema, comments, TOOL, (comment) => {
    const parts = comment.fix?.replacements ?? [];
    const serial = serials.getOrInsertComputed(comment.file + JSON.stringify(parts), () => serials.size + 1);
    const edits = parts.map((at) => ({ place: positionOf(at), text: at.replacement, order: orderOf(at, serial) }));
    const { code, message, level, file: path } = comment;
    const fixes: ReportedFix[] = edits.length ? [{ safety: 'unlabelled', edits }] : [];
    const place = positionOf(comment);
    return { tool: TOOL, rule: `SC${code}`, message, severity: severityNamed(level), path, place, fixes };
  });
}

export const shellcheck: Reader = {
  format: 'ShellCheck json1 and json',
  recognises: ({ values }) =>
    hasKeys(values[0], 'comments') || hasEntryWith(values, 'file', 'endColumn', 'level', 'code'),
  read({ values }) {
    if (!hasKeys(values[0], 'comments')) return { findings: findingsOf(values.flat(), TAB_STOPS) };
    const outputs = parseWhole(z.array(z.object({ comments: z.array(z.unknown()) })), values);
    return {
      findings: findingsOf(
        outputs.flatMap(({ comments }) => comments),
        CODE_POINTS_WITH_BOM,
      ),
    };
  },
};
