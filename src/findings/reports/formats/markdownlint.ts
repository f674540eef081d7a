// Reads markdownlint's JSON output.
import { z } from 'zod';
import { hasEntryWith, maybeNumber, maybeText, parseEntries } from '../json.ts';
import { linePosition, MARKDOWNLINT, severityNamed } from '../producers.ts';
import type { Reader, ReportedEdit, ReportedFinding } from '../report.ts';

const TOOL = 'markdownlint';
const WHOLE_LINE = -1;

const FixInfoSchema = z.object({
  lineNumber: maybeNumber,
  editColumn: maybeNumber,
  deleteCount: maybeNumber,
  insertText: maybeText,
});
const EntrySchema = z.object({
  fileName: z.string(),
  lineNumber: z.number(),
  ruleNames: z.array(z.string()),
  ruleDescription: z.string(),
  errorDetail: maybeText,
  errorRange: z.tuple([z.number(), z.number()]).nullish(),
  fixInfo: FixInfoSchema.nullish(),
  severity: maybeText,
});

function editOf(fix: z.infer<typeof FixInfoSchema>, findingLine: number): ReportedEdit {
  const line = fix.lineNumber || findingLine;
  if (fix.deleteCount === WHOLE_LINE)
    return { place: { ...linePosition(MARKDOWNLINT, line), withBreak: true }, text: '' };
  const column = fix.editColumn || 1;
  const place = linePosition(MARKDOWNLINT, line, column, line, column + (fix.deleteCount ?? 0));
  return { place, text: fix.insertText ?? '', ownLineEnds: true };
}

function findingOf(entry: z.infer<typeof EntrySchema>): ReportedFinding {
  const { lineNumber: line, errorRange: range, errorDetail, fixInfo } = entry;
  return {
    tool: TOOL,
    rule: entry.ruleNames[0] ?? TOOL,
    message: errorDetail ? `${entry.ruleDescription} [${errorDetail}]` : entry.ruleDescription,
    severity: severityNamed(entry.severity),
    path: entry.fileName,
    place: linePosition(MARKDOWNLINT, line, range?.[0], line, range && range[0] + range[1]),
    fixes: fixInfo ? [{ safety: 'unlabelled', edits: [editOf(fixInfo, line)] }] : [],
  };
}

export const markdownlint: Reader = {
  format: 'markdownlint JSON',
  recognises: ({ values }) => hasEntryWith(values, 'fileName', 'lineNumber', 'ruleNames'),
  read: ({ values }) => ({ findings: parseEntries(EntrySchema, values.flat(), TOOL, findingOf) }),
};
