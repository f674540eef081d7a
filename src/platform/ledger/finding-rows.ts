// Packs one file's findings into the compact rows that the ledger stores.
import type { Edit, FileFindings, Finding, Remediation, Safety, Severity } from '../../core/index.ts';

/** An index into `words`, which holds each repeated text once. */
type Word = number;

/** The members that have no column. Each must be named, so that a new one cannot be left out unnoticed. */
type Rest<T, Columns extends keyof T> = { [Key in Exclude<keyof T, Columns>]: T[Key] };

type EditRow = [path: Word, start: number, end: number, text: string, order?: number];
type RemediationRow = [id: string, safety: Word, edits: EditRow[], rare?: Rest<Remediation, 'id' | 'safety' | 'edits'>];
type Column =
  'n' | 'id' | 'tool' | 'rule' | 'message' | 'severity' | 'path' | 'line' | 'span' | 'evidence' | 'remediations';
type Rare = Rest<Finding, Column> & { twin: string | undefined };

type FindingRow = [
  id: string,
  labels: [tool: Word, rule: Word, message: Word, severity: Word, path: Word],
  line: number,
  span: [start: number, end: number] | null,
  evidence: [column: number, line: string, message: Word, text: string],
  remediations: RemediationRow[],
  rare?: Rare,
];

export interface StoredFindings extends Omit<FileFindings, 'findings'> {
  first: number;
  words: string[];
  rows: FindingRow[];
}

export function packFindings({ path, bases, findings }: FileFindings): StoredFindings {
  const words = new Map<string, Word>();
  const next = (): Word => words.size;
  const word = (text: string): Word => words.getOrInsertComputed(text, next);
  const editRow = ({ path, start, end, text, order }: Edit): EditRow =>
    order === undefined ? [word(path), start, end, text] : [word(path), start, end, text, order];
  const remediationRow = ({ id, safety, edits, title, operations }: Remediation): RemediationRow => {
    const row: RemediationRow = [id, word(safety), edits.map(editRow)];
    if (title !== undefined || operations) row[3] = { title, operations };
    return row;
  };
  const rows = findings.map((finding) => {
    const { span, evidence, cautions, status, route, record } = finding;
    const row: FindingRow = [
      finding.id,
      [word(finding.tool), word(finding.rule), word(finding.message), word(finding.severity), word(finding.path)],
      finding.line,
      span ? [span.start, span.end] : null,
      [evidence.column, evidence.line, word(evidence.message), evidence.text],
      finding.remediations.map(remediationRow),
    ];
    if (cautions || status || route || record || evidence.twin)
      row[6] = { cautions, status, route, record, twin: evidence.twin };
    return row;
  });
  return { path, bases, first: findings[0]?.n ?? 0, words: [...words.keys()], rows };
}

export function unpackFindings({ path, bases, first, words, rows }: StoredFindings): FileFindings {
  const text = (word: Word): string => words[word] as string;
  const editOf = (row: EditRow): Edit => {
    const edit: Edit = { path: text(row[0]), start: row[1], end: row[2], text: row[3] };
    if (row[4] !== undefined) edit.order = row[4];
    return edit;
  };
  const remediationOf = ([id, safety, edits, rare]: RemediationRow): Remediation => {
    return { id, safety: text(safety) as Safety, edits: edits.map(editOf), ...rare };
  };
  const findings = rows.map(([id, labels, line, span, evidence, remediations, rare], index) => {
    const finding: Finding = {
      n: first + index,
      id,
      tool: text(labels[0]),
      rule: text(labels[1]),
      message: text(labels[2]),
      severity: text(labels[3]) as Severity,
      path: text(labels[4]),
      line,
      span: span ? { start: span[0], end: span[1] } : undefined,
      evidence: { column: evidence[0], line: evidence[1], message: text(evidence[2]), text: evidence[3] },
      remediations: remediations.map(remediationOf),
    };
    if (!rare) return finding;
    const { twin, ...rest } = rare;
    if (twin) finding.evidence.twin = twin;
    return Object.assign(finding, rest);
  });
  return { path, bases, findings };
}
