// Reads Stylelint's JSON output.
import { z } from 'zod';
import { coverageOf } from '../../../core/index.ts';
import { hasEntryWith, maybeNumber, maybeText, parseEntry, parseWhole } from '../json.ts';
import { linePosition, severityNamed } from '../producers.ts';
import type { Counting, Reader, ReportedFinding } from '../report.ts';

const TOOL = 'stylelint';
const COUNTING: Counting = { unit: 'utf16', countsBom: false };

const WarningSchema = z.object({
  line: maybeNumber,
  column: maybeNumber,
  endLine: maybeNumber,
  endColumn: maybeNumber,
  rule: maybeText,
  severity: maybeText,
  text: z.string(),
  fix: z.object({ range: z.tuple([z.number(), z.number()]), text: z.string() }).nullish(),
});
const NoticesSchema = z.array(z.object({ text: z.string() })).default([]);
const ResultsSchema = z.array(
  z.object({
    source: maybeText,
    warnings: z.array(z.unknown()),
    parseErrors: NoticesSchema,
    invalidOptionWarnings: NoticesSchema,
  }),
);

function findingOf(path: string, entry: z.infer<typeof WarningSchema>): ReportedFinding {
  const { line, fix } = entry;
  const [start = 0, end = 0] = fix?.range ?? [];
  const edit = fix && { text: fix.text, place: { kind: 'offsets' as const, counting: COUNTING, start, end } };
  return {
    tool: TOOL,
    rule: entry.rule ?? TOOL,
    message: entry.text,
    severity: severityNamed(entry.severity),
    path,
    place: line ? linePosition(COUNTING, line, entry.column, entry.endLine, entry.endColumn) : undefined,
    fixes: edit ? [{ safety: 'unlabelled', edits: [edit] }] : [],
  };
}

export const stylelint: Reader = {
  format: 'stylelint JSON',
  recognises: ({ values }) => hasEntryWith(values, 'source', 'warnings'),
  read({ values }) {
    const results = parseWhole(ResultsSchema, values.flat());
    const findings = results.flatMap(({ source, warnings }) => {
      const origin = { tool: TOOL, path: source ?? '' };
      return warnings.map((raw) => parseEntry(WarningSchema, raw, origin, (entry) => findingOf(origin.path, entry)));
    });
    const coverage = [
      ...findings
        .filter(({ rule }) => rule === 'CssSyntaxError')
        .map(({ path, message }) => coverageOf(TOOL, path, message)),
      ...results.flatMap(({ source, parseErrors, invalidOptionWarnings }) =>
        [...parseErrors, ...invalidOptionWarnings].map(({ text }) => coverageOf(TOOL, source ?? '', text, 'partial')),
      ),
    ];
    return { findings, coverage };
  },
};
