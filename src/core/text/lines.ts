// Splits a file's bytes into lines.
import { firstIndex } from '../collections.ts';
import type { Range } from '../model/records.ts';

export const LF = 0x0a;
export const CR = 0x0d;

const BEYOND_ASCII = /[\x80-\xff]/;

/** A file's lines as git counts them: each ends after an LF. Indexes are zero-based. */
export class Lines {
  readonly bytes: Buffer;
  /** The last entry is the file's length when it ends in LF: an empty line that holds the end of the file. */
  readonly starts: number[] = [0];
  private latin1?: string;

  constructor(bytes: Buffer) {
    this.bytes = bytes;
    for (let at = bytes.indexOf(LF); at !== -1; at = bytes.indexOf(LF, at + 1)) this.starts.push(at + 1);
  }

  indexAt(offset: number): number {
    return firstIndex(this.starts.length, (index) => (this.starts[index] as number) > offset) - 1;
  }

  startOf(index: number): number {
    return this.starts[index] ?? this.bytes.length;
  }

  /** With its line end. */
  rangeOf(index: number): Range {
    return { start: this.startOf(index), end: this.startOf(index + 1) };
  }

  /** The text of some bytes. Cutting a string costs a fraction of decoding, and most cuts are ASCII. */
  slice(start: number, end: number): string {
    this.latin1 ??= this.bytes.toString('latin1');
    const cut = this.latin1.slice(start, end);
    return BEYOND_ASCII.test(cut) ? this.bytes.toString('utf8', start, end) : cut;
  }

  /** With its line end; empty past the last line. */
  textOf(index: number): string {
    return this.bytes.toString('utf8', this.startOf(index), this.startOf(index + 1));
  }
}
