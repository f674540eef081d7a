// Writes findings as a SARIF log.
import type { Coverage, Finding, FindingState, Lines, Range, Remediation, Severity } from '../../core/index.ts';

const LEVELS: Record<Severity, string> = { error: 'error', warn: 'warning', info: 'note', off: 'none' };
const ROOT = '%SRCROOT%';

/** A finding that the checkout still holds. */
export interface OpenFinding {
  finding: Finding;
  state: FindingState;
  /** In the file as it is now. 0 for the whole file. */
  line: number;
  /** Whether a person has rejected the finding itself. */
  isDismissed: boolean;
  /** The files that it addresses, if they all still have the bytes that were reported on. */
  files?: ReadonlyMap<string, Lines>;
}

const artifactOf = (path: string): object => ({
  uri: path
    .split('/')
    .map((segment) => encodeURIComponent(segment))
    .join('/'),
  uriBaseId: ROOT,
});

function regionOf(file: Lines, { start, end }: Range): object {
  const place = (offset: number): [line: number, column: number] => {
    const index = file.indexAt(offset);
    const before = file.bytes.toString('utf8', file.startOf(index), offset);
    return [index + 1, (index ? before : before.replace(/^\ufeff/, '')).length + 1];
  };
  const [[startLine, startColumn], [endLine, endColumn]] = [place(start), place(end)];
  return { startLine, startColumn, endLine, endColumn };
}

function fixOf({ title, edits }: Remediation, files: ReadonlyMap<string, Lines>): object {
  return {
    description: title ? { text: title } : undefined,
    artifactChanges: Array.from(
      Map.groupBy(edits, ({ path }) => path),
      ([path, own]) => ({
        artifactLocation: artifactOf(path),
        replacements: own.map((edit) => ({
          deletedRegion: regionOf(files.get(path) as Lines, edit),
          insertedContent: { text: edit.text },
        })),
      }),
    ),
  };
}

function resultOf({ finding, state: { outcome, reason }, line, isDismissed, files }: OpenFinding): object {
  const {
    id,
    rule,
    severity,
    message,
    path,
    span,
    remediations: [offered],
  } = finding;
  const file = files?.get(path);
  // SARIF cannot say "create this file" or "remove the byte order mark", nor that a fix is unsafe.
  const isExpressible =
    offered?.edits.length &&
    !offered.operations?.length &&
    offered.edits.every((edit) => edit.start > 0 || files?.get(edit.path)?.bytes[0] !== 0xef);
  // Only the first line: a gate's output does not belong on a dashboard.
  const why = reason?.split('\n')[0];
  return {
    ruleId: rule,
    level: LEVELS[severity],
    message: { text: message || rule },
    locations: [
      {
        physicalLocation: {
          artifactLocation: artifactOf(path || '.'),
          region: file && span ? regionOf(file, span) : { startLine: Math.max(1, line) },
        },
      },
    ],
    fingerprints: { 'remedy/v1': id },
    suppressions: isDismissed ? [{ kind: 'external', status: 'accepted', justification: why }] : undefined,
    fixes: files && outcome === 'ready' && isExpressible ? [fixOf(offered, files)] : undefined,
    properties: { outcome, reason: why },
  };
}

/** One run for each tool. A tool whose findings are all fixed keeps an empty run, which is what closes its alerts. */
export function sarifOf(tools: Iterable<string>, open: readonly OpenFinding[], coverage: readonly Coverage[]): object {
  const byTool = Map.groupBy(open, ({ finding }) => finding.tool);
  const gaps = Map.groupBy(
    coverage.filter(({ status }) => status === 'partial' || status === 'not-analyzed'),
    ({ analyzer }) => analyzer,
  );
  const names = new Set([...tools, ...coverage.map(({ analyzer }) => analyzer)]);
  const runs = (names.size ? [...names] : ['Remedy']).map((name) => {
    const own = byTool.get(name) ?? [];
    const toolExecutionNotifications = gaps.get(name)?.map(({ scope, status, reason }) => ({
      level: 'warning',
      message: { text: `${status}: ${scope}${reason ? ` (${reason})` : ''}` },
    }));
    return {
      tool: { driver: { name, rules: Array.from(new Set(own.map(({ finding }) => finding.rule)), (id) => ({ id })) } },
      columnKind: 'utf16CodeUnits',
      invocations: toolExecutionNotifications && [{ executionSuccessful: true, toolExecutionNotifications }],
      results: own.map(resultOf),
    };
  });
  return { $schema: 'https://json.schemastore.org/sarif-2.1.0.json', version: '2.1.0', runs };
}
