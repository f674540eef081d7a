// The interface of a check, and the findings that one reports.
import type { FileState, Lines, Range, Severity } from '../../core/index.ts';

/** Where a check's finding is, in the bytes that the check saw. */
export interface Site {
  /** One-based; 0 for a finding about a whole file. */
  line: number;
  /** That line without the white space around it. It may hold a secret: compare it, never show it. */
  text: string;
  /** The flagged bytes, or those of `text` where the check gives no span. */
  range?: Range;
  hasSpan?: true;
}

export interface CheckFinding extends Site {
  rule: string;
  message: string;
  severity: Severity;
  /** Relative to the repository's root. */
  path: string;
  /** Set on one that is legacy although its text was edited. */
  isRewritten?: true;
}

/** Files as a change leaves them. Null deletes; every other file is as in the checkout. */
export type Overlay = ReadonlyMap<string, FileState | null>;

/** Anything that reports findings on a version of the repository. Only errors that a change introduces veto it. */
export interface Check {
  /** As it reads after "the check": "`npx tsc`", "of the docs". */
  name: string;
  /** The `producer` of the fixes that this same tool made. */
  producer?: string;
  /** Names all that its findings depend on, so that a baseline can be cached. */
  contentKey?(overlay: Overlay): string;
  /** Throws CheckFailure where it cannot tell. */
  findings(overlay: Overlay): Promise<CheckFinding[]>;
}

/** A check crashed, timed out or printed no readable report. That is never a pass. */
export class CheckFailure extends Error {
  override readonly name = 'CheckFailure';
}

export const WHOLE_FILE: Site = { line: 0, text: '' };

// Enough to tell lines apart, and keeps a minified file from being copied for each of its findings.
const LONGEST_TEXT = 500;

const isBlank = (byte: number | undefined): boolean => byte !== undefined && byte <= 0x20;

/** The site of some bytes. An empty range stands for its line. */
export function siteOf(lines: Lines, span: Range): Site {
  const index = lines.indexAt(span.start);
  let { start, end } = lines.rangeOf(index);
  while (start < end && isBlank(lines.bytes[start])) start++;
  while (start < end && isBlank(lines.bytes[end - 1])) end--;
  const text = lines.bytes.toString('latin1', start, Math.min(end, start + LONGEST_TEXT));
  if (span.end > span.start) return { line: index + 1, text, range: span, hasSpan: true };
  return { line: index + 1, text, range: { start, end } };
}
