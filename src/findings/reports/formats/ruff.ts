import { z } from 'zod';
import { gap, hasEntryWith, parseEntries } from '../json.ts';
import { linePosition, RUFF, severityNamed } from '../producers.ts';
import type { Position, Reader, ReportedFinding } from '../report.ts';

const TOOL = 'ruff';

const PointSchema = z.object({ row: z.number(), column: z.number() });
const EditSchema = z.object({ content: z.string().nullish(), location: PointSchema, end_location: PointSchema });
const EntrySchema = z.object({
  code: z.string().nullish(),
  name: z.string().nullish(),
  message: z.string(),
  filename: z.string(),
  severity: z.string().nullish(),
  cell: z.number().nullish(),
  location: PointSchema.nullish(),
  end_location: PointSchema.nullish(),
  fix: z
    .object({ applicability: z.string().nullish(), message: z.string().nullish(), edits: z.array(EditSchema) })
    .nullish(),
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
    finding.setAside = {
      outcome: 'refused',
      reason: "positions in a notebook address its cells, not the file's bytes",
    };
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
    const unread = new Map(
      findings
        .filter(({ rule }) => rule === 'invalid-syntax' || rule === 'E902')
        .map(({ path, message }) => [path, message]),
    );
    return { findings, coverage: [...unread].map(([path, message]) => gap(TOOL, path, message, 'partial')) };
  },
};
