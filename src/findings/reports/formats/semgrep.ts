// Reads Semgrep's JSON output.
import { z } from 'zod';
import { coverageOf } from '../../../core/index.ts';
import { hasEntryWith, hasKeys, maybeNumber, maybeText, parseEntries, parseWhole } from '../json.ts';
import { BYTES, bytePosition, linePosition, severityNamed } from '../producers.ts';
import type { Reader, ReportedFinding } from '../report.ts';

const TOOL = 'semgrep';
/** What stands for the matched lines when Semgrep is not logged in. */
const WITHHELD = 'requires login';

const PointSchema = z.object({ line: z.number(), col: z.number(), offset: maybeNumber });
const ResultSchema = z.object({
  check_id: z.string(),
  path: z.string(),
  start: PointSchema,
  end: PointSchema,
  extra: z.object({
    message: z.string().default(''),
    severity: maybeText,
    fix: maybeText,
    lines: maybeText,
    is_ignored: z.boolean().nullish(),
  }),
});
const ErrorSchema = z.object({ message: maybeText, path: maybeText });
const OutputsSchema = z.array(z.object({ results: z.array(z.unknown()), errors: z.array(ErrorSchema).default([]) }));

function findingOf({ check_id: rule, path, start, end, extra }: z.infer<typeof ResultSchema>): ReportedFinding {
  const lines = linePosition(BYTES, start.line, start.col, end.line, end.col);
  // Some of its engines write 0 or -1 for offsets that they do not know.
  const hasOffsets = (start.offset ?? -1) >= 0 && (end.offset ?? 0) > 0;
  const place = hasOffsets ? bytePosition(start.offset ?? 0, end.offset ?? 0, lines) : lines;
  return {
    tool: TOOL,
    rule,
    message: extra.message,
    severity: severityNamed(extra.severity),
    path,
    place,
    quotes:
      extra.lines && extra.lines !== WITHHELD ? [{ position: place, text: extra.lines, extent: 'unknown' }] : undefined,
    fixes: typeof extra.fix === 'string' ? [{ safety: 'unlabelled', edits: [{ place, text: extra.fix }] }] : [],
    setAside: extra.is_ignored ? { outcome: 'excluded', reason: 'the report marks it as suppressed' } : undefined,
  };
}

export const semgrep: Reader = {
  format: 'Semgrep JSON',
  recognises: ({ values: [value] }) =>
    hasKeys(value, 'results') && (('errors' in value && 'paths' in value) || hasEntryWith([value.results], 'check_id')),
  read({ values }) {
    const outputs = parseWhole(OutputsSchema, values);
    const findings = outputs.flatMap(({ results }) => parseEntries(ResultSchema, results, TOOL, findingOf));
    const errors = outputs.flatMap((output) => output.errors);
    const coverage = errors.map(({ path, message }) => coverageOf(TOOL, path ?? '', message ?? 'an error', 'partial'));
    return { findings, coverage };
  },
};
