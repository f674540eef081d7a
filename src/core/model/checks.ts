// What a check reports, in the form that is stored and shown.
import { clip } from '../strings.ts';
import type { Coverage, Severity } from './wire.ts';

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

/** What a tool says that it analysed, or did not. */
export function coverageOf(analyzer: string, scope: string, reason: string, status?: Coverage['status']): Coverage {
  status ??= 'not-analyzed';
  return { analyzer: clip(analyzer, 128), scope: clip(scope || '.', 512), status, reason: clip(reason, 1024) };
}

export const findingText = ({ path, line, rule, message }: ShownFinding): string =>
  `${path}${line ? `:${line}` : ''}: ${message} (${rule})`;
