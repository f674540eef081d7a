// Finds the old and new tokens around a fix's edits.
import { isAscii } from 'node:buffer';
import { type Edit, LF } from '../../core/index.ts';
import { byPositionAndOrder } from '../weave.ts';
import { type Dialect, dialectOf, longStrings, tokenEnd } from './tokens.ts';

// How far along a line an edit's surroundings are read. A minified file is one line.
const REACH = 300;

/** A file, prepared for the many edits that address it. */
export class Source {
  readonly bytes: Buffer;
  readonly dialect: Dialect;
  /** One character for each byte, so that offsets are shared. */
  private readonly characters: string;
  private readonly isAscii: boolean;
  /** After a byte order mark. */
  readonly start: number;
  private inside?: Uint8Array;

  constructor(path: string, bytes: Buffer) {
    this.bytes = bytes;
    this.dialect = dialectOf(path);
    this.characters = bytes.toString('latin1');
    this.isAscii = isAscii(bytes);
    this.start = this.characters.startsWith('\xef\xbb\xbf') ? 3 : 0;
  }

  /** Whether the edit changes only the text of a template or a triple-quoted string, and can bring in no code. */
  isInString({ start, end, text }: Edit): boolean {
    if (!this.inside) {
      const strings = longStrings(this.characters, this.dialect);
      this.inside = new Uint8Array(strings.at(-1)?.[1] ?? 0);
      for (const [from, to] of strings) this.inside.fill(1, from + 1, to);
    }
    return !!this.inside[end] && !this.inside.subarray(start, end).includes(0) && !/[`'"${\\]/.test(text);
  }

  /** The range with the tokens that it cuts or touches: `=` inserted after `==` is an edit of that operator. */
  widen(start: number, end: number): [start: number, end: number] {
    let offset = start;
    while (offset > this.start && offset > start - REACH && this.characters.charCodeAt(offset - 1) !== LF) offset--;
    const text = this.characters.slice(offset, end + REACH);
    let from = 0;
    let at = 0;
    while (at <= end - offset && at < text.length) {
      if (at < start - offset) from = at;
      at = tokenEnd(this.dialect, text, at);
    }
    return [offset + from, offset + at];
  }

  text(start: number, end: number): string {
    return this.isAscii ? this.characters.slice(start, end) : this.bytes.toString('utf8', start, end);
  }
}

export type Passage = { dialect: Dialect; old: string; next: string; startsLine: boolean };

/** The old and new text around a file's edits. Edits that share a token are read together. */
export function passagesOf(source: Source, edits: readonly Edit[]): Passage[] {
  const runs: { from: number; to: number; edits: Edit[] }[] = [];
  for (const edit of edits.length > 1 ? edits.toSorted(byPositionAndOrder) : edits) {
    const [from, to] = source.isInString(edit) ? [edit.start, edit.end] : source.widen(edit.start, edit.end);
    const last = runs.at(-1);
    if (last && from <= last.to) {
      last.to = Math.max(last.to, to);
      last.edits.push(edit);
    } else runs.push({ from, to, edits: [edit] });
  }
  return runs.map(({ from, to, edits: own }) => {
    let next = '';
    let at = from;
    for (const { start, end, text } of own) {
      next += source.text(at, start) + text;
      at = end;
    }
    const startsLine = from <= source.start || source.bytes[from - 1] === LF;
    // In quotes, a string's white space counts as the text that it is.
    const read = own.every((edit) => source.isInString(edit)) ? JSON.stringify : String;
    const old = read(source.text(from, to));
    return { dialect: source.dialect, old, next: read(next + source.text(at, to)), startsLine };
  });
}
