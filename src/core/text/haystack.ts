// Exact search in one file, in time that does not grow with the file for each of its many edits.
import { firstIndex } from '../collections.ts';
import type { Range } from '../model/records.ts';
import { LF, Lines } from './lines.ts';

// Below this size, scanning for each needle costs less than indexing the lines.
const INDEXED_FROM_BYTES = 16_384;
// Indexing every offset costs about as much as this many scans.
const SCANS_BEFORE_GRAMS = 100;

/** A part of a needle, and where the file may hold it. */
type Landmark = { within: number; offsets: ArrayLike<number> };

export class Haystack {
  readonly bytes: Buffer;
  readonly lines: Lines;
  private lineOffsets?: Map<string, number[]>;
  private grams?: GramIndex;
  private scans = 0;

  constructor(bytes: Buffer) {
    this.bytes = bytes;
    this.lines = new Lines(bytes);
  }

  holdsAt(needle: Buffer, offset: number): boolean {
    const end = offset + needle.length;
    return offset >= 0 && end <= this.bytes.length && needle.compare(this.bytes, offset, end) === 0;
  }

  /** The first two places wholly inside the window: enough to tell none, one and several apart. They may overlap. */
  find(needle: Buffer, window: Range = { start: 0, end: this.bytes.length }): number[] {
    const found: number[] = [];
    for (const offset of this.candidates(needle, window.start)) {
      if (offset + needle.length > window.end) break;
      if (this.holdsAt(needle, offset) && found.push(offset) === 2) break;
    }
    return found;
  }

  private *candidates(needle: Buffer, from: number): Generator<number> {
    const rarest = this.bytes.length >= INDEXED_FROM_BYTES && (this.rarestLine(needle) ?? this.rarestGram(needle));
    if (rarest) {
      const { within, offsets } = rarest;
      const startOf = (at: number): number => (offsets[at] as number) - within;
      for (let at = firstIndex(offsets.length, (each) => startOf(each) >= from); at < offsets.length; at++)
        yield startOf(at);
      return;
    }
    for (let at = from; at <= this.bytes.length; at++) {
      at = this.bytes.indexOf(needle, at);
      if (at === -1) return;
      yield at;
    }
  }

  /** Of the whole lines inside the needle, the one that the file holds least often. */
  private rarestLine(needle: Buffer): Landmark | undefined {
    let rarest: Landmark | undefined;
    for (let within = needle.indexOf(LF) + 1, end = needle.indexOf(LF, within) + 1; within && end; ) {
      const offsets = this.index().get(needle.toString('latin1', within, end)) ?? [];
      if (!rarest || offsets.length < rarest.offsets.length) rarest = { within, offsets };
      [within, end] = [end, needle.indexOf(LF, end) + 1];
    }
    return rarest;
  }

  /** The same for a needle that holds no whole line, once enough of those have been sought. */
  private rarestGram(needle: Buffer): Landmark | undefined {
    if (++this.scans <= SCANS_BEFORE_GRAMS) return undefined;
    this.grams ??= new GramIndex(this.bytes);
    let rarest: Landmark | undefined;
    for (let within = 0; within + GRAM_BYTES <= needle.length && !(rarest && rarest.offsets.length < 4); within++) {
      const offsets = this.grams.offsetsOf(needle, within);
      if (!rarest || offsets.length < rarest.offsets.length) rarest = { within, offsets };
    }
    return rarest;
  }

  private index(): Map<string, number[]> {
    if (!this.lineOffsets) {
      const offsets = new Map<string, number[]>();
      this.lines.starts.forEach((start, index) => {
        offsets.getOrInsert(this.bytes.toString('latin1', start, this.lines.startOf(index + 1)), []).push(start);
      });
      this.lineOffsets = offsets;
    }
    return this.lineOffsets;
  }
}

export const GRAM_BYTES = 4;

/** Where each run of four bytes occurs in a file. Runs that share a bucket are listed together. */
export class GramIndex {
  private readonly shift: number;
  /** Bucket `b` is `offsets[bounds[b]..bounds[b + 1]]`, in ascending order. */
  private readonly bounds: Uint32Array;
  private readonly offsets: Uint32Array;

  constructor(bytes: Buffer) {
    const count = bytes.length - GRAM_BYTES + 1;
    this.shift = Math.max(10, Math.clz32(count));
    const bounds = new Uint32Array(2 ** (32 - this.shift) + 1);
    for (let at = 0; at < count; at++) (bounds[this.bucketAt(bytes, at)] as number)++;
    for (let at = 1; at < bounds.length; at++) (bounds[at] as number) += bounds[at - 1] as number;
    this.offsets = new Uint32Array(count);
    for (let at = count - 1; at >= 0; at--) this.offsets[--(bounds[this.bucketAt(bytes, at)] as number)] = at;
    this.bounds = bounds;
  }

  private bucketAt(bytes: Buffer, at: number): number {
    return Math.imul(bytes.readInt32LE(at), 0x9e3779b1) >>> this.shift;
  }

  /** Every offset at which the file may hold the run that starts at `within` in the needle. */
  offsetsOf(needle: Buffer, within: number): Uint32Array {
    const bucket = this.bucketAt(needle, within);
    return this.offsets.subarray(this.bounds[bucket], this.bounds[bucket + 1]);
  }
}
