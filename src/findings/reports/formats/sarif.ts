// Reads SARIF 2.1.0.
import { isUtf8 } from 'node:buffer';
import { z } from 'zod';
import { type Coverage, clip, coverageOf, InputError } from '../../../core/index.ts';
import { hasKeys, parseEntries, parseWhole } from '../json.ts';
import { alternativesOf, BYTES, linePosition, type Profile, profileOf } from '../producers.ts';
import type { Counting, OffsetPosition, Position, Quote, Reader, ReportedFinding, ReportedFix } from '../report.ts';
import { Artifacts, type FileFacts, messageText, Rules } from './sarif-run.ts';
import { type Fix, type Region, type Result, ResultSchema, type Run, RunSchema } from './sarif-schema.ts';

const UNITS = { utf16CodeUnits: 'utf16', unicodeCodePoints: 'codePoint', bytes: 'byte' } as const;
const NOT_A_PROBLEM = ['pass', 'notApplicable'];

function offsetsOf(counting: Counting, start?: number | null, length?: number | null): OffsetPosition | undefined {
  if (typeof start !== 'number' || start < 0) return undefined;
  return { kind: 'offsets', counting, start, end: start + (length ?? 0), startOnly: typeof length !== 'number' };
}

/** A region may be stated in up to three ways. The most exact is used, and another is held against it. */
function positionOf(region: Region, counting: Counting): Position | undefined {
  const { startLine, startColumn, endLine, endColumn } = region;
  const lines = startLine ? linePosition(counting, startLine, startColumn, endLine, endColumn) : undefined;
  const bytes = offsetsOf(BYTES, region.byteOffset, region.byteLength);
  const characters = offsetsOf(counting, region.charOffset, region.charLength);
  const offsets = bytes ?? characters;
  if (!offsets || !lines) return bytes && characters ? { ...bytes, also: characters } : (offsets ?? lines);
  return offsets.startOnly && endColumn ? { ...lines, also: offsets } : { ...offsets, also: lines };
}

function reasonToExclude({ suppressions, baselineState, kind }: Result): string | undefined {
  if (baselineState === 'absent') return 'the report says that it is gone since the baseline';
  if (kind && NOT_A_PROBLEM.includes(kind)) return `the report's result is "${kind}"`;
  const isSuppressed = suppressions?.some(({ status }) => (status ?? 'accepted') === 'accepted');
  return isSuppressed ? 'the report marks it as suppressed' : undefined;
}

class RunReader {
  private readonly run: Run;
  private readonly tool: string;
  private readonly profile: Profile;
  private readonly counting: Counting;
  private readonly artifacts: Artifacts;
  private readonly rules: Rules;

  constructor(run: Run, facts: FileFacts) {
    this.run = run;
    this.tool = run.tool.driver.name;
    this.profile = profileOf(this.tool);
    const known = this.profile.counting;
    this.counting = {
      unit: run.columnKind ? UNITS[run.columnKind] : (known?.unit ?? 'unknown'),
      countsBom: known?.countsBom ?? false,
      lineBreaks: run.newlineSequences ?? known?.lineBreaks,
    };
    this.artifacts = new Artifacts(run, this.profile, facts);
    this.rules = new Rules(run);
  }

  findings(): ReportedFinding[] {
    return parseEntries(ResultSchema, this.run.results ?? [], this.tool, (result) => this.findingOf(result));
  }

  coverage(): Coverage[] {
    const { run, tool } = this;
    const gaps: Coverage[] = [];
    if (run.externalPropertyFileReferences?.results?.length)
      gaps.push(coverageOf(tool, '.', 'the run keeps results in other files', 'partial'));
    else if (!run.results) gaps.push(coverageOf(tool, '.', 'the run has no results'));
    for (const invocation of run.invocations ?? []) {
      if (invocation.executionSuccessful === false)
        gaps.push(coverageOf(tool, '.', 'the run did not succeed', 'partial'));
      const { toolExecutionNotifications: ofExecution, toolConfigurationNotifications: ofSettings } = invocation;
      const notices = [...(ofExecution ?? []), ...(ofSettings ?? [])];
      for (const { level, message, locations } of notices) {
        const path = this.artifacts.pathOf(locations?.[0]?.physicalLocation?.artifactLocation);
        if (level === 'error')
          gaps.push(coverageOf(tool, path, messageText(message ?? {}, this.rules.of({})), 'partial'));
      }
    }
    return gaps;
  }

  private findingOf(result: Result): ReportedFinding {
    const { tool, counting, artifacts } = this;
    const location = result.locations?.[0]?.physicalLocation;
    const rule = this.rules.of(result);
    const named =
      location?.artifactLocation ?? result.analysisTarget ?? result.fixes?.[0]?.artifactChanges[0]?.artifactLocation;
    const place = location?.region ? positionOf(location.region, counting) : undefined;
    const message = messageText(result.message, rule);
    const severity = this.rules.severityOf(result, rule);
    const path = artifacts.pathOf(named);
    const finding: ReportedFinding = { tool, rule: rule.id || tool, message, severity, path, place, fixes: [] };
    const flagged = this.profile.quotePattern?.exec(finding.message)?.[1];
    if (flagged && place) finding.quotes = [{ position: place, text: flagged, extent: 'span' }];
    this.quote(finding, location?.contextRegion);
    this.quote(finding, location?.region);

    let obstacle: string | undefined;
    for (const fix of result.fixes ?? []) {
      const read = this.fixOf(fix, finding);
      if (typeof read === 'string') obstacle ??= read;
      else if (this.profile.partsAreAlternatives) finding.fixes.push(...alternativesOf(read.edits, read.title));
      else finding.fixes.push(read);
    }
    const exclusion = reasonToExclude(result);
    if (exclusion) finding.setAside = { outcome: 'excluded', reason: exclusion };
    else if (obstacle && !finding.fixes.length) finding.setAside = { outcome: 'refused', reason: obstacle };
    return finding;
  }

  private quote(finding: ReportedFinding, region: Region | null | undefined, path?: string): void {
    const text = region?.snippet?.text;
    const position = text && positionOf(region, this.counting);
    if (!position) return;
    const quote: Quote = { path, position, text, extent: 'unknown' };
    finding.quotes = [...(finding.quotes ?? []), quote];
  }

  /** The fix, or why it cannot be made. */
  private fixOf({ artifactChanges, description }: Fix, finding: ReportedFinding): ReportedFix | string {
    const title = description?.text ?? description?.markdown ?? undefined;
    const fix: ReportedFix = { edits: [], safety: 'unlabelled', title };
    for (const { artifactLocation, replacements } of artifactChanges) {
      const path = this.artifacts.pathOf(artifactLocation);
      for (const { deletedRegion, insertedContent } of replacements) {
        const { startLine, endLine } = deletedRegion;
        const region = this.profile.insertsWholeLines ? { startLine, endLine } : deletedRegion;
        const place = positionOf(region, this.counting);
        if (!place) return 'its fix has a region with no position';
        const binary = insertedContent?.binary ? Buffer.from(insertedContent.binary, 'base64') : undefined;
        if (binary && !isUtf8(binary)) return 'its fix inserts bytes that are not UTF-8';
        const text = insertedContent?.text ?? binary?.toString() ?? '';
        const obstacle = this.artifacts.obstacleTo(path, text);
        if (obstacle) return obstacle;
        this.quote(finding, deletedRegion, path);
        fix.edits.push({ path, place, text, ownLineEnds: this.profile.insertsWholeLines });
      }
    }
    return fix;
  }
}

function runsOf(log: unknown): Run[] {
  const { version, runs } = log as Record<string, unknown>;
  const stated = typeof version === 'string' ? clip(version, 64) : 'of no stated version';
  // ast-grep writes its own version there.
  const isAstGrep = z.array(z.object({ tool: z.object({ driver: z.object({ name: z.literal('ast-grep') }) }) })).min(1);
  if (!stated.startsWith('2.1') && !isAstGrep.safeParse(runs).success)
    throw new InputError(`it is SARIF ${stated}, and Remedy reads SARIF 2.1`);
  if (runs === null) throw new InputError('its runs are null, which means that the tool could not run');
  return parseWhole(z.object({ runs: z.array(RunSchema) }), log).runs;
}

export const sarif: Reader = {
  format: 'SARIF 2.1',
  recognises: ({ values }) => values.some((value) => hasKeys(value, 'runs')),
  read({ values }) {
    const facts: FileFacts = { sources: new Map(), digests: new Map(), readings: new Map() };
    const runs = values.filter((value) => hasKeys(value, 'runs')).flatMap(runsOf);
    const readers = runs.map((run) => new RunReader(run, facts));
    const [revision, another] = new Set(
      runs.flatMap((run) => run.versionControlProvenance?.map(({ revisionId }) => revisionId) ?? [undefined]),
    );
    return {
      ...facts,
      findings: readers.flatMap((reader) => reader.findings()),
      coverage: readers.flatMap((reader) => reader.coverage()),
      revision: !another && revision && /^[0-9a-f]{7,64}$/.test(revision) ? revision : undefined,
    };
  },
};
