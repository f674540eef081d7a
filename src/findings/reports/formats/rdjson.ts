// Reads reviewdog's formats, rdjson and rdjsonl.
import { z } from 'zod';
import { hasEntryWith, hasKeys, maybeNumber, maybeText, parseEntries, parseWhole } from '../json.ts';
import { alternativesOf, excludeEachOther, linePosition, profileOf, severityNamed } from '../producers.ts';
import type { Counting, LinePosition, Reader, ReportedEdit, ReportedFinding } from '../report.ts';

const TOOL = 'rdjson';
const SPECIFIED: Counting = { unit: 'byte', countsBom: 'unknown' };
/** By the numbers of the protocol's enum. */
const SEVERITIES = [undefined, 'error', 'warning', 'info'];
const WIDEST_LINE = 2 ** 26;

const PointSchema = z.object({ line: maybeNumber, column: maybeNumber });
const RangeSchema = z.object({ start: PointSchema, end: PointSchema.nullish() });
const SourceSchema = z.object({ name: maybeText });
const SharedSchema = z.object({ source: SourceSchema.nullish(), severity: z.number().or(maybeText).optional() });
const DiagnosticSchema = SharedSchema.extend({
  message: z.string().default(''),
  location: z.object({ path: z.string(), range: RangeSchema.nullish() }).default({ path: '' }),
  code: z.object({ value: maybeText }).nullish(),
  suggestions: z.array(z.object({ range: RangeSchema, text: z.string().default('') })).nullish(),
});
const ResultSchema = SharedSchema.extend({ diagnostics: z.array(z.unknown()).nullish() });

/** With no columns a range is whole lines. Otherwise a missing column starts its line, and a missing end is the start. */
function positionOf({ start, end }: z.infer<typeof RangeSchema>, counting: Counting): LinePosition {
  const line = start.line ?? 0;
  if (!start.column && !end?.column) return linePosition(counting, line, undefined, end?.line);
  const last = end?.line || end?.column ? end : start;
  return linePosition(counting, line, start.column || 1, last.line, last.column || 1);
}

function findingOf(entry: z.infer<typeof DiagnosticSchema>, tool: string, severity: unknown): ReportedFinding {
  const profile = profileOf(tool);
  const counting = profile.counting ?? SPECIFIED;
  const edits = (entry.suggestions ?? []).map(({ range, text }): ReportedEdit & { place: LinePosition } => {
    const place = positionOf(range, counting);
    if (place.column) return { place, text };
    if (!text) return { place: { ...place, withBreak: true }, text };
    return { place, text: text.replace(/\r?\n$/, ''), ownLineEnds: true };
  });
  const spans = edits.map(({ place: { line, column = 1, endLine = line, endColumn = WIDEST_LINE } }) => ({
    start: line * WIDEST_LINE + column,
    end: endLine * WIDEST_LINE + endColumn,
  }));
  // The format does not say whether suggestions are parts or choices. Those that cannot all be made are choices.
  const areChoices = profile.partsAreAlternatives ?? excludeEachOther(spans);
  const { path, range } = entry.location;
  return {
    tool,
    rule: entry.code?.value || tool,
    message: entry.message,
    severity: severityNamed(typeof severity === 'number' ? SEVERITIES[severity] : String(severity)),
    path,
    place: range?.start.line ? positionOf(range, counting) : undefined,
    fixes: areChoices || !edits.length ? alternativesOf(edits) : [{ safety: 'unlabelled', edits }],
  };
}

export const rdjson: Reader = {
  format: 'rdjson and rdjsonl',
  recognises: ({ values }) =>
    (hasKeys(values[0], 'diagnostics') && !hasKeys(values[0], 'summary') && !hasKeys(values[0], 'number_of_files')) ||
    (hasKeys(values[0], 'source') && hasKeys(values[0].source, 'name')) ||
    (hasEntryWith(values, 'message', 'location') &&
      values.flat().some((value) => hasKeys(value, 'location') && hasKeys(value.location, 'path'))),
  read({ values }) {
    const isWhole =
      hasKeys(values[0], 'diagnostics') || (hasKeys(values[0], 'source') && !hasKeys(values[0], 'location'));
    const results = isWhole ? parseWhole(z.array(ResultSchema), values) : [{ diagnostics: values.flat() }];

    const findings = results.flatMap((result: z.infer<typeof ResultSchema>) =>
      parseEntries(DiagnosticSchema, result.diagnostics ?? [], result.source?.name || TOOL, (entry) => {
        const tool = entry.source?.name || result.source?.name || TOOL;
        return findingOf(entry, tool, entry.severity || result.severity);
      }),
    );
    return { findings };
  },
};
