// Reduces a file to hashes of its lines, so that a place in it can be remembered without its text.
import { sha256 } from '../hash.ts';
import { Lines } from './lines.ts';

const HASH_DIGITS = 12;

/** For each line of a file, a hash of its trimmed text (empty when it is blank) and how far it is indented. */
export type Outline = { hashes: string[]; indents: number[] };

/** A place in a file, in terms that line ends and indentation do not change. Zero-based; the column counts bytes. */
export type Position = { line: number; column: number };

/** A file's bytes with their outline, which is the same in a CRLF checkout and holds none of the text. */
export class OutlinedText {
  readonly bytes: Buffer;
  readonly lines: Lines;
  readonly outline: Outline = { hashes: [], indents: [] };
  /** The outline as the ledger stores it. */
  readonly serialised: Buffer;
  readonly digest: string;
  private readonly textStarts: number[] = [];

  constructor(bytes: Buffer) {
    this.bytes = bytes;
    this.lines = new Lines(bytes);
    this.lines.starts.forEach((start, index) => {
      const line = this.lines.textOf(index);
      const text = line.trim();
      const lead = text ? line.slice(0, line.length - line.trimStart().length) : '';
      this.outline.hashes.push(text && sha256(text).slice(0, HASH_DIGITS));
      this.outline.indents.push(lead.length - (lead.startsWith('\ufeff') ? 1 : 0));
      this.textStarts.push(start + Buffer.byteLength(lead));
    });
    this.serialised = Buffer.from(JSON.stringify(this.outline));
    this.digest = sha256(this.serialised);
  }

  positionOf(offset: number): Position {
    const line = this.lines.indexAt(offset);
    return { line, column: Math.max(0, offset - (this.textStarts[line] as number)) };
  }

  offsetOf({ line, column }: Position): number {
    const lastOfLine = (this.lines.starts[line + 1] ?? this.bytes.length + 1) - 1;
    return Math.min((this.textStarts[line] ?? this.bytes.length) + column, lastOfLine);
  }
}
