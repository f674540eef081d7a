// Reads golangci-lint's JSON output.
import { z } from 'zod';
import { coverageOf } from '../../../core/index.ts';
import { hasKeys, maybeNumber, maybeText, parseEntries, parseWhole } from '../json.ts';
import { BYTES, bytePosition, linePosition, severityNamed } from '../producers.ts';
import type { Reader, ReportedEdit, ReportedFinding, ReportedFix } from '../report.ts';

const TOOL = 'golangci-lint';

const TextEditSchema = z.object({ Pos: z.number(), End: z.number(), NewText: z.base64().nullish() });
const ReplacementSchema = z.object({
  NeedOnlyDelete: z.boolean().nullish(),
  NewLines: z.array(z.string()).nullish(),
  Inline: z.object({ StartCol: z.number(), Length: z.number(), NewString: z.string() }).nullish(),
});
const IssueSchema = z.object({
  FromLinter: z.string(),
  Text: z.string(),
  Severity: maybeText,
  SourceLines: z.array(z.string()).nullish(),
  Pos: z.object({ Filename: z.string(), Offset: maybeNumber, Line: z.number(), Column: maybeNumber }),
  LineRange: z.object({ From: z.number(), To: z.number() }).nullish(),
  SuggestedFixes: z.array(z.object({ Message: maybeText, TextEdits: z.array(TextEditSchema).nullish() })).nullish(),
  Replacement: ReplacementSchema.nullish(),
});
const ReportSchema = z.object({ Error: maybeText });
const OutputsSchema = z.array(z.object({ Issues: z.array(z.unknown()).nullish(), Report: ReportSchema.nullish() }));
type Issue = z.infer<typeof IssueSchema>;

/** How version 1 wrote a fix. */
function replacementOf({ Replacement, Pos, LineRange }: Issue): ReportedEdit | undefined {
  if (Replacement?.Inline) {
    const { StartCol, Length, NewString } = Replacement.Inline;
    return { place: linePosition(BYTES, Pos.Line, StartCol + 1, Pos.Line, StartCol + 1 + Length), text: NewString };
  }
  const place = linePosition(BYTES, LineRange?.From ?? Pos.Line, undefined, LineRange?.To);
  if (Replacement?.NeedOnlyDelete) return { place: { ...place, withBreak: true }, text: '' };
  return Replacement?.NewLines ? { place, text: Replacement.NewLines.join('\n'), ownLineEnds: true } : undefined;
}

function findingOf(issue: Issue): ReportedFinding {
  const { Filename: path, Line: line, Column: column, Offset: offset } = issue.Pos;
  const fixes = (issue.SuggestedFixes ?? []).map(
    ({ Message, TextEdits }): ReportedFix => ({
      safety: 'unlabelled',
      title: Message || undefined,
      edits: (TextEdits ?? []).map(({ Pos, End, NewText }) => ({
        place: bytePosition(Pos, End || Pos),
        text: Buffer.from(NewText ?? '', 'base64').toString(),
      })),
    }),
  );
  const replacement = replacementOf(issue);
  if (replacement) fixes.push({ safety: 'unlabelled', edits: [replacement] });
  const lines = linePosition(BYTES, line, column);
  // Linters that know no offset write 0.
  const place = offset ? { ...lines, also: { ...bytePosition(offset, offset), startOnly: true } } : lines;
  const text = issue.SourceLines && `${issue.SourceLines.join('\n')}\n`;
  const quoted = (issue.LineRange?.From ?? line) === line ? place : linePosition(BYTES, issue.LineRange?.From ?? line);
  return {
    tool: TOOL,
    rule: issue.FromLinter,
    message: issue.Text,
    severity: severityNamed(issue.Severity),
    path,
    place: line ? place : undefined,
    quotes: line && text ? [{ position: quoted, text, extent: 'lines' }] : undefined,
    fixes,
  };
}

export const golangciLint: Reader = {
  format: 'golangci-lint JSON',
  recognises: ({ values: [value] }) => hasKeys(value, 'Issues') && !hasKeys(value, 'Stats'),
  read({ values }) {
    const outputs = parseWhole(OutputsSchema, values);
    return {
      findings: outputs.flatMap(({ Issues }) => parseEntries(IssueSchema, Issues ?? [], TOOL, findingOf)),
      coverage: outputs.flatMap(({ Report }) =>
        Report?.Error ? [coverageOf(TOOL, '.', Report.Error, 'partial')] : [],
      ),
    };
  },
};
