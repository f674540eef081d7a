import type { FindingV1 } from '../contracts/finding.js';
import type { FileOperation, Safety } from '../contracts/records.js';
import type { Coverage, Severity } from '../contracts/wire-shared.js';
import type { Region } from '../regions/locate.js';

export type Unit = 'byte' | 'utf16' | 'codePoint';

/** How a producer counts. */
export interface Counting {
  unit: Unit | 'unknown';
  countsBom: boolean;
  /** What ends a line, tried in order. CRLF and LF unless stated. */
  lineBreaks?: readonly string[];
}

/** Where something is in a file, in its producer's terms. Ends are exclusive. */
export type Place =
  | { kind: 'offsets'; counting: Counting; start: number; end: number }
  /** One-based. With no column it starts the line; with no end column it ends before the line break. */
  | { kind: 'lines'; counting: Counting; line: number; column?: number; endLine?: number; endColumn?: number }
  /** `revision` is the commit, or the digest of the files, that the region was taken from. */
  | { kind: 'region'; region: Region; revision?: string };

export interface ReportedEdit {
  /** The finding's file unless stated. */
  path?: string;
  place: Place;
  text: string;
  order?: number;
}

export interface ReportedFix {
  edits: ReportedEdit[];
  operations?: FileOperation[];
  safety: Safety;
  title?: string;
  /** The id of the record that it was imported from. */
  id?: string;
}

/** A finding as its report states it. Paths are as written there: absolute, or relative to where it was made. */
export interface ReportedFinding {
  tool: string;
  rule: string;
  message: string;
  severity: Severity;
  path: string;
  place?: Place;
  /** Alternatives, the producer's preferred one first. */
  fixes: ReportedFix[];
  /** Set when the report itself shows that the finding must not be acted on. */
  setAside?: { outcome: 'excluded' | 'refused'; reason: string };
  /** Set when its fix carries the old text and needs no other evidence. */
  selfEvident?: true;
  /** Findings of one group land together or not at all. */
  group?: string;
  /** The id and content of the record that it was imported from. */
  id?: string;
  record?: FindingV1;
}

export interface Report {
  findings: ReportedFinding[];
  /** The whole text that the producer analysed, by path as written, where the report embeds it. */
  sources?: Map<string, string>;
  /** What the producer did not analyse. */
  coverage?: Coverage[];
}

/** A report's text, with the JSON values in it: one, one for each line, or none. */
export interface ReportDocument {
  text: string;
  values: unknown[];
}

export interface Reader {
  format: string;
  recognises(document: ReportDocument): boolean;
  /** Throws InputError when the report as a whole cannot be read. */
  read(document: ReportDocument): Report;
}
