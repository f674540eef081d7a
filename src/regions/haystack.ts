import { getOrAdd } from '../contracts/collections.js';
import type { Range } from '../contracts/records.js';
import { LF, Lines } from './lines.js';

// Below this size, scanning for each needle costs less than indexing the lines.
const INDEXED_FROM_BYTES = 16_384;

/** Exact search in one file, in time that does not grow with the file for each of its many edits. */
export class Haystack {
  readonly lines: Lines;
  private lineOffsets?: Map<string, number[]>;

  constructor(readonly bytes: Buffer) {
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
      if (offset >= window.start && this.holdsAt(needle, offset) && found.push(offset) === 2) break;
    }
    return found;
  }

  private *candidates(needle: Buffer, from: number): Generator<number> {
    const rarest = this.bytes.length >= INDEXED_FROM_BYTES ? this.rarestLine(needle) : undefined;
    if (rarest) {
      for (const offset of rarest.offsets) yield offset - rarest.within;
      return;
    }
    for (let at = from; at <= this.bytes.length; at++) {
      at = this.bytes.indexOf(needle, at);
      if (at === -1) return;
      yield at;
    }
  }

  /** Of the whole lines inside the needle, the one that the file holds least often. */
  private rarestLine(needle: Buffer): { within: number; offsets: number[] } | undefined {
    let rarest: { within: number; offsets: number[] } | undefined;
    for (let within = needle.indexOf(LF) + 1, end = needle.indexOf(LF, within) + 1; within && end; ) {
      const offsets = this.index().get(needle.toString('latin1', within, end)) ?? [];
      if (!rarest || offsets.length < rarest.offsets.length) rarest = { within, offsets };
      [within, end] = [end, needle.indexOf(LF, end) + 1];
    }
    return rarest;
  }

  private index(): Map<string, number[]> {
    if (!this.lineOffsets) {
      const offsets = new Map<string, number[]>();
      this.lines.starts.forEach((start, index) => {
        getOrAdd(offsets, this.bytes.toString('latin1', start, this.lines.startOf(index + 1)), () => []).push(start);
      });
      this.lineOffsets = offsets;
    }
    return this.lineOffsets;
  }
}
