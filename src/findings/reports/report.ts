// The one form that every format's reader produces.
import type { Coverage, FileOperation, FindingV1, Safety, Severity } from '../../core/index.ts';
import type { Region } from '../../core/text/locate.ts';

export type Unit = 'byte' | 'utf16' | 'codePoint';

/** How a producer counts. */
export interface Counting {
  unit: Unit | 'unknown';
  countsBom: boolean | 'unknown';
  /** What ends a line, tried in order. CRLF and LF unless stated. */
  lineBreaks?: readonly string[];
  /** Set when a tab moves the column to the next multiple of this. */
  tabWidth?: number;
}

interface Counted {
  counting: Counting;
  /** The same place in other terms. The two agree only in the text that the producer saw. */
  also?: Position;
  /** As another place's `also`, it says nothing about the end. */
  startOnly?: boolean;
}

export interface OffsetPosition extends Counted {
  kind: 'offsets';
  start: number;
  end: number;
}

/** One-based. With no column it starts the line; with no end column it ends before the line break. */
export interface LinePosition extends Counted {
  kind: 'lines';
  line: number;
  column?: number;
  endLine?: number;
  endColumn?: number;
  /** The whole lines and one line break, as for removing them. */
  withBreak?: boolean;
}

/** Numbers, which mean something only in the very text that the producer saw. Ends are exclusive. */
export type Position = OffsetPosition | LinePosition;

/** The old side of a diff's hunk. */
export interface Hunk {
  text: string;
  /** The zero-based line that it claims to start at. */
  index: number;
  hasContext: boolean;
  /** Set when only the file's own edge shows that an insertion beside it has not been made yet. */
  atStart: boolean;
  atEnd: boolean;
}

/** Where something is in a file, in its producer's terms. */
export type Place =
  | Position
  /** `revision` is the commit, or the digest of the files, that the region was taken from. */
  | { kind: 'region'; region: Region; revision?: string }
  /** The one occurrence of a text; of several, the one that starts on `line`. */
  | { kind: 'text'; text: string; line?: number }
  /** Lines `from..to` of a hunk. */
  | { kind: 'hunk'; hunk: Hunk; from: number; to: number };

/** Text that a report says is at a position. */
export interface Quote {
  /** The finding's file unless stated. */
  path?: string;
  position: Position;
  text: string;
  /** Whether it is the text of the position itself or of the lines around it. */
  extent: 'span' | 'lines' | 'unknown';
}

export interface ReportedEdit {
  /** The finding's file unless stated. */
  path?: string;
  place: Place;
  text: string;
  order?: number;
  /** Set when a bare LF in the text stands for the file's own line end. */
  ownLineEnds?: boolean;
}

export interface ReportedFix {
  edits: ReportedEdit[];
  operations?: FileOperation[];
  safety: Safety;
  title?: string;
  /** Set when the fix is stale unless the finding's file holds exactly this. */
  wholeText?: string;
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
  quotes?: Quote[];
  /** Alternatives, the producer's preferred one first. */
  fixes: ReportedFix[];
  whyNoFix?: string;
  /** Set by one of Remedy's own scanners, and never from a report's text. See `Fix.producer`. */
  producer?: string;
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

export interface FileDigest {
  /** `git-blob` is an object id, which may be shortened. */
  algorithm: 'sha512' | 'sha256' | 'sha1' | 'md5' | 'git-blob';
  hex: string;
}

/** The files that one written path may mean, likeliest first. */
export interface Readings {
  paths: string[];
  /** Set when nothing can tell which is meant if several exist. */
  exclusive: boolean;
}

/** The maps are keyed by path as written. */
export interface Report {
  findings: ReportedFinding[];
  /** The whole text that the producer analysed, where the report embeds it. */
  sources?: Map<string, string>;
  digests?: Map<string, FileDigest>;
  readings?: Map<string, Readings>;
  /** Set when relative paths start at the repository's root, wherever the producer ran. */
  fromRoot?: boolean;
  /** The commit that the report says it was made on. */
  revision?: string;
  /** What the producer did not analyse. */
  coverage?: Coverage[];
}

/** A report's text, with the JSON values in it: one, one for each line, or none. */
export type ReportDocument = { text: string; values: unknown[] };

export interface Reader {
  format: string;
  recognises(document: ReportDocument): boolean;
  /** Throws InputError when the report as a whole cannot be read. */
  read(document: ReportDocument): Report;
}
