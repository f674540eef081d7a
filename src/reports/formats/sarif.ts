import { unescape as percentDecode } from 'node:querystring';
import { z } from 'zod';
import { InputError } from '../../contracts/errors.js';
import type { Coverage, Severity } from '../../contracts/wire-shared.js';
import { hasKeys, parseEntry, parseWhole } from '../json.js';
import { ESLINT } from '../producers.js';
import type { Counting, Place, Reader, ReportedFinding, ReportedFix } from '../report.js';

const TextSchema = z.object({ text: z.string().optional(), markdown: z.string().optional() });
const LocationSchema = z.object({
  uri: z.string().optional(),
  uriBaseId: z.string().optional(),
  index: z.number().optional(),
});
const position = z.number().optional();
const RegionSchema = z.object({
  startLine: position,
  startColumn: position,
  endLine: position,
  endColumn: position,
  charOffset: position,
  charLength: position,
  byteOffset: position,
  byteLength: position,
});
const FixSchema = z.object({
  description: TextSchema.optional(),
  artifactChanges: z.array(
    z.object({
      artifactLocation: LocationSchema,
      replacements: z.array(
        z.object({
          deletedRegion: RegionSchema,
          insertedContent: z.object({ text: z.string().optional(), binary: z.base64().optional() }).optional(),
        }),
      ),
    }),
  ),
});
const ResultSchema = z.object({
  ruleId: z.string().nullish(),
  level: z.enum(['none', 'note', 'warning', 'error']).optional(),
  message: TextSchema,
  locations: z
    .array(
      z.object({
        physicalLocation: z.object({ artifactLocation: LocationSchema, region: RegionSchema.optional() }).optional(),
      }),
    )
    .optional(),
  fixes: z.array(FixSchema).nullish(),
  suppressions: z.array(z.object({ status: z.string().optional() })).nullish(),
});
const RunSchema = z.object({
  tool: z.object({ driver: z.object({ name: z.string() }) }),
  columnKind: z.enum(['utf16CodeUnits', 'unicodeCodePoints']).optional(),
  newlineSequences: z.array(z.string().min(1)).min(1).optional(),
  artifacts: z.array(z.object({ location: LocationSchema.optional() })).optional(),
  originalUriBaseIds: z.record(z.string(), LocationSchema).optional(),
  results: z.array(z.unknown()).nullish(),
});
type Run = z.infer<typeof RunSchema>;

const SEVERITIES: Record<string, Severity> = { none: 'off', note: 'info', warning: 'warn', error: 'error' };
const BYTES: Counting = { unit: 'byte', countsBom: true };
const PRODUCERS = new Map<string, Counting>([
  ['ruff', { unit: 'codePoint', countsBom: false, lineBreaks: ['\r\n', '\n', '\r'] }],
  ['eslint', ESLINT],
]);

function countingOf(run: Run): Counting {
  const known = PRODUCERS.get(run.tool.driver.name.toLowerCase());
  const declared = run.columnKind && (run.columnKind === 'utf16CodeUnits' ? 'utf16' : 'codePoint');
  return {
    unit: declared ?? known?.unit ?? 'unknown',
    countsBom: false,
    lineBreaks: run.newlineSequences ?? known?.lineBreaks,
  };
}

function pathOf(location: z.infer<typeof LocationSchema> | undefined, run: Run): string {
  const { uri = '', uriBaseId = '' } =
    (location?.uri ? location : run.artifacts?.[location?.index ?? -1]?.location) ?? {};
  const base = URL.canParse(uri) ? '' : (run.originalUriBaseIds?.[uriBaseId]?.uri ?? '');
  return percentDecode((base + uri).replace(/^file:(\/\/(localhost)?)?/, ''));
}

function placeOf(region: z.infer<typeof RegionSchema>, counting: Counting): Place {
  const { startLine, byteOffset = -1, byteLength = 0, charOffset = Number.NaN, charLength = 0 } = region;
  if (byteOffset >= 0) return { kind: 'offsets', counting: BYTES, start: byteOffset, end: byteOffset + byteLength };
  if (startLine === undefined) return { kind: 'offsets', counting, start: charOffset, end: charOffset + charLength };
  return {
    kind: 'lines',
    counting,
    line: startLine,
    column: region.startColumn,
    endLine: region.endLine,
    endColumn: region.endColumn,
  };
}

function fixOf(fix: z.infer<typeof FixSchema>, run: Run, counting: Counting): ReportedFix {
  const edits = fix.artifactChanges.flatMap(({ artifactLocation, replacements }) =>
    replacements.map(({ deletedRegion, insertedContent }) => ({
      path: pathOf(artifactLocation, run),
      place: placeOf(deletedRegion, counting),
      text: insertedContent?.text ?? Buffer.from(insertedContent?.binary ?? '', 'base64').toString(),
    })),
  );
  return { edits, safety: 'unlabelled', title: fix.description?.text };
}

function findingOf(result: z.infer<typeof ResultSchema>, run: Run, counting: Counting): ReportedFinding {
  const tool = run.tool.driver.name;
  const location = result.locations?.[0]?.physicalLocation;
  const finding: ReportedFinding = {
    tool,
    rule: result.ruleId ?? tool,
    message: result.message.text ?? result.message.markdown ?? '',
    severity: SEVERITIES[result.level ?? 'warning'] ?? 'warn',
    path: pathOf(location?.artifactLocation, run),
    place: location?.region && placeOf(location.region, counting),
    fixes: result.fixes?.map((fix) => fixOf(fix, run, counting)) ?? [],
  };
  if (result.suppressions?.some(({ status = 'accepted' }) => status === 'accepted')) {
    finding.setAside = { outcome: 'excluded', reason: 'the report marks it as suppressed' };
  } else if (finding.path.endsWith('.ipynb')) {
    finding.setAside = {
      outcome: 'refused',
      reason: "positions in a notebook address its cells, not the file's bytes",
    };
  }
  return finding;
}

export const sarif: Reader = {
  format: 'SARIF 2.1',
  recognises: ({ values: [value] }) => hasKeys(value, 'runs', 'version'),
  read({ values: [value] }) {
    const { version, runs } = value as Record<string, unknown>;
    if (!String(version).startsWith('2.1'))
      throw new InputError(`it is SARIF ${String(version)}, and Remedy reads SARIF 2.1`);
    const findings: ReportedFinding[] = [];
    const coverage: Coverage[] = [];
    for (const run of parseWhole(z.array(RunSchema), runs)) {
      const tool = run.tool.driver.name;
      const counting = countingOf(run);
      if (!run.results)
        coverage.push({ analyzer: tool, scope: '.', status: 'not-analyzed', reason: 'the run has no results' });
      for (const result of run.results ?? []) {
        findings.push(parseEntry(ResultSchema, result, { tool, path: '' }, (entry) => findingOf(entry, run, counting)));
      }
    }
    return { findings, coverage };
  },
};
