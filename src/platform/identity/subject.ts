// Describes a rejected finding or correction, so that it can be recognised later.
import type { Correction, FileFindings, Finding, Remediation, Subject } from '../../core/index.ts';
import { NO_BYTES, sha256, withLf } from '../../core/index.ts';
import { OutlinedText } from '../../core/text/outline.ts';
import { WORD } from '../../core/text/word-trace.ts';
import type { Blobs } from '../ledger/blobs.ts';
import { evidenceHashOf } from './finding-id.ts';

const shortHash = (value: unknown): string => sha256(JSON.stringify(value)).slice(0, 16);

/** How many more of each word there are afterwards. Fixes of layout and of quotes within the text leave it the same. */
function gistOf(olds: readonly string[], news: readonly string[]): [string, number][] {
  const counts = new Map<string, number>();
  const tally = (texts: readonly string[], sign: number): void => {
    for (const word of texts.join(' ').replaceAll("'", '"').match(WORD) ?? [])
      counts.set(word, (counts.get(word) ?? 0) + sign);
  };
  tally(olds, -1);
  tally(news, 1);
  return [...counts].filter(([, count]) => count).sort();
}

/** A file's findings with the bytes that they address. */
export class FindingsText {
  private readonly blobs: Blobs;
  readonly fileFindings: FileFindings;
  private readonly files = new Map<string, Buffer>();
  private readonly bases: Map<string, string | null>;
  private outlined?: OutlinedText;
  private isOutlineStored = false;

  constructor(blobs: Blobs, fileFindings: FileFindings) {
    this.blobs = blobs;
    this.fileFindings = fileFindings;
    this.bases = new Map(fileFindings.bases);
  }

  private bytesOf(path: string): Buffer {
    const digest = this.bases.get(path);
    return this.files.getOrInsertComputed(path, () => (digest ? this.blobs.get(digest) : NO_BYTES));
  }

  get text(): OutlinedText {
    this.outlined ??= new OutlinedText(this.bytesOf(this.fileFindings.path));
    return this.outlined;
  }

  /** What a correction does, apart from where, from its file's name and from line ends. */
  correctionOf({ edits, operations }: Remediation): Correction {
    const olds = edits.map(({ path, start, end }) => this.bytesOf(path).toString('utf8', start, end));
    const [old = [], now = []] = [olds, edits.map(({ text }) => text)].map((texts) => texts.map(withLf));
    const gist = shortHash([gistOf(old, now), operations]);
    return { whole: shortHash([old, now, operations]), old: shortHash(old), gist };
  }

  /** Describes a finding, or one of its corrections, so that it can be known again. Stores the file's outline. */
  subjectOf(finding: Finding, remediation?: Remediation): Subject {
    const { id, path, line, tool, rule, evidence, span, record } = finding;
    // An imported record states its own evidence, and is the same finding only while that is.
    const at = span && !record ? this.text.positionOf(span.start) : undefined;
    if (at && !this.isOutlineStored) this.blobs.put(this.text.serialised);
    this.isOutlineStored ||= !!at;
    return {
      kind: remediation ? 'remediation' : 'finding',
      target: remediation?.id ?? id,
      finding: id,
      evidenceHash: evidenceHashOf(finding),
      path,
      line,
      tool,
      rule,
      message: evidence.message,
      text: evidence.text,
      correction: remediation && this.correctionOf(remediation),
      spots: at ? [{ outline: this.text.digest, line: at.line, from: at.column, to: at.column }] : [],
    };
  }
}
