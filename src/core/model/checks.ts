import type { Severity } from './wire.ts';

/** A check's finding as a person may see it: without the text of its line, or a secret that its message quotes. */
export interface ShownFinding {
  path: string;
  /** 0 for a finding about a whole file. */
  line: number;
  rule: string;
  message: string;
  severity: Severity;
}

/** What one check found with the fixes that it let through. */
export interface CheckSummary {
  plan: string;
  check: string;
  /** New findings that do not veto, such as warnings. */
  introducedCount: number;
  /** The first of them. */
  introduced: ShownFinding[];
  /** Findings that were there before and still are. */
  legacyCount: number;
  resolvedCount: number;
  resolved: ShownFinding[];
  /** Where `resolved` is only the beginning: the digest that `remedy show` prints the whole list for. */
  listing?: string;
}

export const findingText = ({ path, line, rule, message }: ShownFinding): string =>
  `${path}${line ? `:${line}` : ''}: ${message} (${rule})`;
