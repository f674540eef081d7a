// How each producer counts, whichever format it writes.
import { byPosition, type Range, type Severity } from '../../core/index.ts';
import type { Counting, LinePosition, OffsetPosition, Position, ReportedEdit, ReportedFix } from './report.ts';

const ANY_LINE_END = ['\r\n', '\n', '\r'];

/** The bytes on disk. */
export const BYTES: Counting = { unit: 'byte', countsBom: true };
export const CODE_POINTS_WITH_BOM: Counting = { unit: 'codePoint', countsBom: true };
export const ESLINT: Counting = { unit: 'utf16', countsBom: false, lineBreaks: [...ANY_LINE_END, '\u2028', '\u2029'] };
export const MARKDOWNLINT: Counting = { unit: 'utf16', countsBom: false, lineBreaks: ANY_LINE_END };
export const RUFF: Counting = { unit: 'codePoint', countsBom: false, lineBreaks: ANY_LINE_END };

/** Where a producer bends SARIF or rdjson. */
export interface Profile {
  counting?: Counting;
  /** Whether it percent-encodes its URIs, as it should. */
  encodesUris?: boolean;
  /** It writes alternatives as the parts of one fix. */
  partsAreAlternatives?: boolean;
  /** Its inserted text is the whole of the fixed lines, while its deleted region is only the match. */
  insertsWholeLines?: boolean;
  /** Finds the flagged text in its message. */
  quotePattern?: RegExp;
}

const PROFILES: [name: RegExp, profile: Profile][] = [
  [/^ruff$/i, { counting: RUFF, encodesUris: true, partsAreAlternatives: false }],
  [/^eslint$/i, { counting: ESLINT, encodesUris: true }],
  [/^biome$/i, { counting: { ...CODE_POINTS_WITH_BOM, lineBreaks: ANY_LINE_END }, partsAreAlternatives: true }],
  [/^ast-grep$/i, { counting: CODE_POINTS_WITH_BOM, encodesUris: false }],
  [
    /^typos$/i,
    { counting: CODE_POINTS_WITH_BOM, encodesUris: false, partsAreAlternatives: true, quotePattern: /^`([^`]+)` / },
  ],
  [/^(semgrep|opengrep)\b/i, { counting: BYTES, encodesUris: false, insertsWholeLines: true }],
];

export const profileOf = (tool: string): Profile => PROFILES.find(([name]) => name.test(tool))?.[1] ?? {};

type Given = number | null | undefined;

/** A position from numbers that a producer may leave out, or write as null or 0. */
export function linePosition(
  counting: Counting,
  line: number,
  column?: Given,
  endLine?: Given,
  endColumn?: Given,
): LinePosition {
  endLine ||= line;
  return { kind: 'lines', counting, line, column: column || undefined, endLine, endColumn: endColumn || undefined };
}

/** Each edit as a fix of its own. Where there is a choice, a person must make it. */
export function alternativesOf(edits: ReportedEdit[], title?: string): ReportedFix[] {
  if (edits.length === 1) return [{ edits, safety: 'unlabelled', title }];
  return edits.map((edit) => ({ edits: [edit], safety: 'unsafe', title: `Use ${JSON.stringify(edit.text)}` }));
}

/** Whether any two of these cannot both be made: they overlap, or start at one place. */
export function excludeEachOther(ranges: readonly Range[]): boolean {
  const sorted = ranges.toSorted(byPosition);
  return sorted.some((range, at) => {
    const previous = sorted[at - 1];
    return previous && (range.start < previous.end || byPosition(previous, range) === 0);
  });
}

export function bytePosition(start: number, end: number, also?: Position): OffsetPosition {
  return { kind: 'offsets', counting: BYTES, start, end, also };
}

/** A severity by any of its usual names. A tool that names none fails on what it reports. */
export function severityNamed(name: string | null | undefined): Severity {
  if (/^(warn|medium|minor)/i.test(name ?? '')) return 'warn';
  return /^(info|note|style|help|hint|remark|low)/i.test(name ?? '') ? 'info' : 'error';
}
