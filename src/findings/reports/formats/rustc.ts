// Reads the JSON diagnostics of rustc, Cargo and Clippy.
import { z } from 'zod';
import { coverageOf } from '../../../core/index.ts';
import { hasEntryWith, hasKeys, maybeText, parseEntries } from '../json.ts';
import { bytePosition, excludeEachOther, linePosition, severityNamed } from '../producers.ts';
import type { Counting, Position, Quote, Reader, ReportedFinding, ReportedFix } from '../report.ts';

const TOOL = 'rustc';
const COLUMNS: Counting = { unit: 'codePoint', countsBom: false };
const SUMMARY = /^(aborting due to|\d+ warnings? emitted|For more information|Some errors have)/;

const SpanSchema = z.object({
  file_name: z.string(),
  byte_start: z.number(),
  byte_end: z.number(),
  line_start: z.number(),
  line_end: z.number(),
  column_start: z.number(),
  column_end: z.number(),
  is_primary: z.boolean().nullish(),
  text: z.array(z.object({ text: z.string() })).default([]),
  suggested_replacement: maybeText,
  suggestion_applicability: maybeText,
});
const ChildSchema = z.object({ message: z.string(), spans: z.array(SpanSchema) });
const DiagnosticSchema = ChildSchema.extend({
  code: z.object({ code: z.string() }).nullish(),
  level: z.string(),
  children: z.array(ChildSchema).default([]),
});
type Span = z.infer<typeof SpanSchema>;

function positionOf(span: Span): Position {
  const lines = linePosition(COLUMNS, span.line_start, span.column_start, span.line_end, span.column_end);
  return bytePosition(span.byte_start, span.byte_end, lines);
}

const quoteOf = (span: Span): Quote => ({
  path: span.file_name,
  position: positionOf(span),
  text: span.text.map(({ text }) => `${text}\n`).join(''),
  extent: 'lines',
});

function fixOf(spans: Span[], safety: ReportedFix['safety'], title?: string): ReportedFix {
  const editOf = (at: Span) => ({ path: at.file_name, place: positionOf(at), text: at.suggested_replacement ?? '' });
  return { safety, title, edits: spans.map(editOf) };
}

function areAlternatives(spans: Span[]): boolean {
  const inFirstFile = spans.filter((span) => span.file_name === spans[0]?.file_name);
  return excludeEachOther(inFirstFile.map((span) => ({ start: span.byte_start, end: span.byte_end })));
}

function findingOf(diagnostic: z.infer<typeof DiagnosticSchema>): ReportedFinding {
  const isSuggestion = (span: Span): boolean => typeof span.suggested_replacement === 'string';
  const suggestions = [diagnostic, ...diagnostic.children]
    .map(({ message, spans }) => ({ message, spans: spans.filter(isSuggestion) }))
    .filter(({ spans }) => spans.length);
  // A diagnostic's machine-applicable suggestions are one fix, unless they compete for the same text.
  const isCertain = (span: Span): boolean => span.suggestion_applicability === 'MachineApplicable';
  let certain = suggestions.filter(({ spans }) => spans.every(isCertain));
  const together = certain.flatMap(({ spans }) => spans);
  if (areAlternatives(together)) certain = [];
  const choices = suggestions
    .filter((suggestion) => !certain.includes(suggestion))
    .flatMap(({ message, spans }) =>
      areAlternatives(spans)
        ? spans.map((span) => fixOf([span], 'unsafe', `${message}: ${span.suggested_replacement?.trim()}`))
        : [fixOf(spans, 'unsafe', message)],
    );
  const primary = diagnostic.spans.find((span) => span.is_primary) ?? diagnostic.spans[0];
  const rule = diagnostic.code?.code ?? TOOL;
  return {
    tool: rule.startsWith('clippy::') ? 'clippy' : TOOL,
    rule,
    message: diagnostic.message,
    severity: severityNamed(diagnostic.level),
    path: primary?.file_name ?? '',
    place: primary && positionOf(primary),
    quotes: [...(primary ? [primary] : []), ...suggestions.flatMap(({ spans }) => spans)].map(quoteOf),
    fixes: certain.length ? [fixOf(together, 'safe', certain[0]?.message), ...choices] : choices,
  };
}

const isCargo = (value: unknown): value is Record<string, unknown> =>
  hasKeys(value, 'reason') && typeof value.reason === 'string' && /^(compiler|build)-/.test(value.reason);

export const rustc: Reader = {
  format: 'rustc and clippy JSON',
  recognises: ({ values }) => values.some(isCargo) || hasEntryWith(values, 'spans', 'children', 'level'),
  read({ values }) {
    const entries = values.flat();
    const diagnostics = entries.flatMap((value) => {
      if (isCargo(value)) return value.reason === 'compiler-message' ? [value.message] : [];
      return hasKeys(value, '$message_type') && value.$message_type !== 'diagnostic' ? [] : [value];
    });
    const read = parseEntries(DiagnosticSchema, diagnostics, TOOL, findingOf);
    const placeless = read.filter(({ path, setAside }) => !path && !setAside);
    const failures = placeless.filter(({ severity, message }) => severity === 'error' && !SUMMARY.test(message));
    const coverage = failures.map(({ message }) => coverageOf(TOOL, '.', message, 'partial'));
    if (entries.some((value) => isCargo(value) && value.success === false))
      coverage.push(coverageOf(TOOL, '.', 'the build failed, so later crates and lints may not have run', 'partial'));
    return { findings: read.filter(({ path, setAside }) => path || setAside), coverage };
  },
};
