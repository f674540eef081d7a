// Reads Ruff's JSON output.
import { z } from 'zod';
import { coverageOf } from '../../../core/index.ts';
import { hasEntryWith, maybeNumber, maybeText, parseEntries } from '../json.ts';
import { linePosition, RUFF, severityNamed } from '../producers.ts';
import type { Position, Reader, ReportedFinding } from '../report.ts';

const TOOL = 'ruff';

const PointSchema = z.object({ row: z.number(), column: z.number() });
const EditSchema = z.object({ content: maybeText, location: PointSchema, end_location: PointSchema });
const EntrySchema = z.object({
  code: maybeText,
  name: maybeText,
  message: z.string(),
  filename: z.string(),
  severity: maybeText,
  cell: maybeNumber,
  location: PointSchema.nullish(),
  end_location: PointSchema.nullish(),
  fix: z.object({ applicability: maybeText, message: maybeText, edits: z.array(EditSchema) }).nullish(),
});
type Point = z.infer<typeof PointSchema>;

const between = (start: Point, end?: Point | null): Position =>
  linePosition(RUFF, start.row, start.column, end?.row, end?.column);

function findingOf(entry: z.infer<typeof EntrySchema>): ReportedFinding {
  const { fix, location } = entry;
  const finding: ReportedFinding = {
    tool: TOOL,
    rule: entry.code ?? entry.name ?? 'invalid-syntax',
    message: entry.message,
    severity: severityNamed(entry.severity),
    path: entry.filename,
    place: location ? between(location, entry.end_location) : undefined,
    fixes: [],
  };
  if (!fix) return finding;
  const applicability = fix.applicability?.toLowerCase() ?? '';
  if (entry.cell) {
    const reason = "positions in a notebook address its cells, not the file's bytes";
    finding.setAside = { outcome: 'refused', reason };
  } else if (!/^(display|manual)/.test(applicability)) {
    // Ruff never applies a fix that is for display: it may not even be valid code.
    finding.fixes.push({
      safety: /^(safe|automatic)$/.test(applicability) ? 'safe' : applicability ? 'unsafe' : 'unlabelled',
      title: fix.message ?? undefined,
      edits: fix.edits.map((edit) => ({ place: between(edit.location, edit.end_location), text: edit.content ?? '' })),
    });
  }
  return finding;
}

export const ruff: Reader = {
  format: 'Ruff JSON',
  recognises: ({ values }) => hasEntryWith(values, 'filename', 'location', 'end_location'),
  read({ values }) {
    const findings = parseEntries(EntrySchema, values.flat(), TOOL, findingOf);
    const faults = findings.filter(({ rule }) => rule === 'invalid-syntax' || rule === 'E902');
    const unread = new Map(faults.map(({ path, message }) => [path, message]));
    return { findings, coverage: [...unread].map(([path, message]) => coverageOf(TOOL, path, message, 'partial')) };
  },
};
