// Reads ESLint's JSON output.
import { z } from 'zod';
import { type Coverage, coverageOf, type Safety } from '../../../core/index.ts';
import { hasEntryWith, hasKeys, maybeNumber, maybeText, parseEntry, parseWhole } from '../json.ts';
import { ESLINT, linePosition } from '../producers.ts';
import type { Reader, ReportedFinding, ReportedFix } from '../report.ts';

const FixSchema = z.object({ range: z.tuple([z.number(), z.number()]), text: z.string() });
const MessageSchema = z.object({
  ruleId: maybeText,
  severity: z.number(),
  message: z.string(),
  fatal: z.boolean().optional(),
  line: maybeNumber,
  column: maybeNumber,
  endLine: maybeNumber,
  endColumn: maybeNumber,
  fix: FixSchema.nullish(),
  suggestions: z.array(z.object({ desc: maybeText, fix: FixSchema })).nullish(),
});
const ResultsSchema = z.array(
  z.object({
    filePath: z.string(),
    messages: z.array(z.unknown()),
    source: z.string().optional(),
    output: z.string().optional(),
  }),
);

function fixOf({ range: [start, end], text }: z.infer<typeof FixSchema>, safety: Safety, title?: string): ReportedFix {
  return { safety, title, edits: [{ place: { kind: 'offsets', counting: ESLINT, start, end }, text }] };
}

function findingOf(path: string, entry: z.infer<typeof MessageSchema>): ReportedFinding {
  const { line, column, endLine, endColumn } = entry;
  const fixes = entry.fix ? [fixOf(entry.fix, 'safe')] : [];
  for (const { fix, desc } of entry.suggestions ?? []) fixes.push(fixOf(fix, 'unsafe', desc ?? undefined));
  return {
    tool: 'eslint',
    rule: entry.ruleId ?? (entry.fatal ? 'parse-error' : 'eslint'),
    message: entry.message,
    severity: entry.severity >= 2 ? 'error' : 'warn',
    path,
    place: line ? linePosition(ESLINT, line, column || 1, endLine, endColumn) : undefined,
    fixes,
  };
}

/** `json-with-metadata` wraps the array that `json` writes. */
const resultsIn = (values: unknown[]): unknown[] =>
  values.flatMap((value) => (hasKeys(value, 'results', 'metadata') ? value.results : value));

export const eslint: Reader = {
  format: 'ESLint JSON',
  recognises: ({ values }) => hasEntryWith(resultsIn(values), 'filePath', 'messages'),
  read({ values }) {
    const findings: ReportedFinding[] = [];
    const sources = new Map<string, string>();
    const coverage: Coverage[] = [];
    for (const { filePath: path, messages, source, output } of parseWhole(ResultsSchema, resultsIn(values))) {
      // After --fix or --fix-dry-run, the remaining messages address the output.
      const text = output ?? source;
      if (text !== undefined) sources.set(path, text);
      for (const message of messages) {
        const finding = parseEntry(MessageSchema, message, { tool: 'eslint', path }, (entry) => findingOf(path, entry));
        if (finding.rule === 'eslint' && !finding.place && finding.message.startsWith('File ignored')) {
          coverage.push(coverageOf('eslint', path, finding.message, 'not-applicable'));
          continue;
        }
        if (finding.rule === 'parse-error') coverage.push(coverageOf('eslint', path, finding.message));
        findings.push(finding);
      }
    }
    return { findings, sources, coverage };
  },
};
