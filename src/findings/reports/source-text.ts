// Turns the lines, columns and offsets of every producer into byte ranges of one file.
import { isAscii, isUtf8 } from 'node:buffer';
import { CR, FixError, firstIndex, Haystack, type Range } from '../../core/index.ts';
import type { Counting, LinePosition, Position, Unit } from './report.ts';

const BOM = Buffer.from('\ufeff');
const TAB = 0x09;
const UNITS: readonly Unit[] = ['byte', 'utf16', 'codePoint'];
const DEFAULT_LINE_BREAKS = ['\r\n', '\n'];

/** A position that does not fit the file, and so shows that the report saw other bytes. */
export class Misfit extends FixError {
  readonly kind: 'outside' | 'disagreeing';

  constructor(kind: Misfit['kind'], reason: string) {
    super('stale', `${reason}; make a new report`);
    this.kind = kind;
  }
}

// These are made once: a report can hold a million such positions, and a stack trace for each would cost seconds.
const OUTSIDE = new Misfit('outside', 'the position is not in the file as it is now');
const DISAGREEMENT = new Misfit(
  'disagreeing',
  "the report's offsets and its lines and columns disagree in this file, as they do after an edit or with other line ends",
);
export const NOT_UTF8 = new FixError('refused', 'the file is not UTF-8, so the positions do not address its bytes');
const UNKNOWN_UNIT = new FixError('refused', 'the report does not say how it counts columns, and here that matters');

export const withCrlf = (text: string): string => text.replace(/(?<!\r)\n/g, '\r\n');

export class SourceText extends Haystack {
  readonly isText: boolean;
  readonly bomLength: number;
  /** The offset after each multi-byte character, in every unit. Between two of them, all units count alike. */
  private readonly offsets: Record<Unit, number[]> = { byte: [0], utf16: [0], codePoint: [0] };
  private readonly lineTables = new Map<string, Range[]>();
  private lastTable?: { lineBreaks: readonly string[]; table: Range[] };
  private crlfLines?: number;
  private contentEnd?: number;

  constructor(bytes: Buffer) {
    super(bytes);
    this.isText = isUtf8(bytes);
    this.bomLength = this.holdsAt(BOM, 0) ? BOM.length : 0;
    if (!this.isText || isAscii(bytes)) return;
    for (let byte = 0, utf16 = 0, codePoint = 0; byte < bytes.length; ) {
      const lead = bytes[byte] as number;
      const width = lead < 0x80 ? 1 : lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
      byte += width;
      utf16 += width === 4 ? 2 : 1;
      codePoint++;
      if (width === 1) continue;
      this.offsets.byte.push(byte);
      this.offsets.utf16.push(utf16);
      this.offsets.codePoint.push(codePoint);
    }
  }

  /** Whether most of its lines end in CRLF. */
  get usesCrlf(): boolean {
    const { starts } = this.lines;
    this.crlfLines ??= starts.filter((start) => this.bytes[start - 2] === CR).length;
    return this.crlfLines * 2 > starts.length - 1;
  }

  /** UTF-16 and UTF-32 start with one of these, and tools count in the text that they decode from them. */
  get isWide(): boolean {
    return !this.isText && this.bytes.length > 1 && [0xfffe, 0xfeff, 0].includes(this.bytes.readUInt16BE());
  }

  resolve(position: Position): Range {
    const { unit, countsBom } = position.counting;
    if (!this.isText && (unit !== 'byte' || countsBom !== true || this.isWide)) throw NOT_UTF8;
    if (!position.also && (this.offsets.byte.length === 1 || (unit !== 'unknown' && countsBom !== 'unknown'))) {
      const only = this.rangeOf(position, countsBom ? 0 : this.bomLength, unit === 'unknown' ? 'byte' : unit);
      if (!only) throw OUTSIDE;
      return only;
    }
    let readings = this.readingsOf(position);
    if (!readings.some(Boolean)) throw OUTSIDE;
    const { also } = position;
    if (also && this.isText) {
      const others = this.readingsOf(also);
      readings = readings.filter((range) => range && others.some((other) => other && agree(range, other, also)));
      if (!readings.length) throw DISAGREEMENT;
    }
    const [range] = readings;
    if (!range || readings.some((other) => other?.start !== range.start || other.end !== range.end)) throw UNKNOWN_UNIT;
    return range;
  }

  /** The range under each way of counting that the producer may have used. */
  private readingsOf(position: Position): (Range | undefined)[] {
    const { unit, countsBom } = position.counting;
    const origin = countsBom === true ? 0 : this.bomLength;
    if (this.offsets.byte.length === 1) return [this.rangeOf(position, origin, 'byte')];
    const origins = countsBom === 'unknown' ? [0, origin] : [origin];
    const units = unit === 'unknown' ? UNITS : [unit];
    return units.flatMap((each) => origins.map((from) => this.rangeOf(position, from, each)));
  }

  private rangeOf(position: Position, origin: number, unit: Unit): Range | undefined {
    const range =
      position.kind === 'offsets'
        ? { start: this.advance(origin, position.start, unit), end: this.advance(origin, position.end, unit) }
        : this.onLines(position, origin, unit);
    return range.start >= 0 && range.start <= range.end && range.end <= this.bytes.length ? range : undefined;
  }

  private onLines(position: LinePosition, origin: number, unit: Unit): Range {
    const { counting, line, column, endLine = line, endColumn } = position;
    const table = this.lineTable(counting);
    const offsetOf = (number: number, at: number | undefined): number => {
      // Producers write the end of a file with no final newline as the start of the line after it.
      if (number === table.length + 1 && at === 1) return this.bytes.length;
      const text = table[number - 1];
      if (!text || (at ?? 1) < 1) return Number.NaN;
      if (at === undefined) return text.end;
      const from = Math.max(text.start, origin);
      const { tabWidth } = counting;
      const offset = tabWidth ? this.overTabs(from, at - 1, tabWidth) : this.advance(from, at - 1, unit);
      return offset > (table[number]?.start ?? this.bytes.length) ? Number.NaN : offset;
    };
    const start = offsetOf(line, column ?? 1);
    const range = { start: column ? start : Math.max(start, this.bomLength), end: offsetOf(endLine, endColumn) };
    if (!position.withBreak || Number.isNaN(range.start + range.end)) return range;
    const previous = table[line - 2];
    const next = table[endLine];
    this.contentEnd ??= this.bytes.toString('latin1').trimEnd().length;
    // The last line has no break of its own, so it and the blank lines above it each take the one before them.
    if (previous && (!next || range.start >= this.contentEnd)) return { start: previous.end, end: range.end };
    return { start: range.start, end: next?.start ?? range.end };
  }

  /** Each line without its line break. */
  private lineTable({ lineBreaks = DEFAULT_LINE_BREAKS }: Counting): Range[] {
    if (this.lastTable?.lineBreaks === lineBreaks) return this.lastTable.table;
    const pattern = lineBreaks.map((text) => Buffer.from(text).toString('hex').replace(/../g, '\\x$&')).join('|');
    const table = this.lineTables.getOrInsertComputed(pattern, () => {
      const lines: Range[] = [];
      let start = 0;
      for (const match of this.bytes.toString('latin1').matchAll(new RegExp(pattern, 'g'))) {
        lines.push({ start, end: match.index });
        start = match.index + match[0].length;
      }
      lines.push({ start, end: this.bytes.length });
      return lines;
    });
    this.lastTable = { lineBreaks, table };
    return table;
  }

  private overTabs(fromByte: number, columns: number, tabWidth: number): number {
    for (let [offset, column] = [fromByte, 0]; column <= columns; ) {
      const end = this.advance(offset, columns - column, 'codePoint');
      const tab = this.bytes.subarray(offset, end).indexOf(TAB);
      if (tab === -1) return end;
      column += this.convert(offset + tab, 'byte', 'codePoint') - this.convert(offset, 'byte', 'codePoint');
      column += tabWidth - (column % tabWidth);
      offset += tab + 1;
    }
    return Number.NaN;
  }

  private advance(fromByte: number, count: number, unit: Unit): number {
    if (!Number.isSafeInteger(count)) throw new FixError('refused', 'a position in the report is not a whole number');
    if (unit === 'byte' || this.offsets.byte.length === 1) return fromByte + count;
    return this.convert(this.convert(fromByte, 'byte', unit) + count, unit, 'byte');
  }

  private convert(offset: number, from: Unit, to: Unit): number {
    const known = this.offsets[from];
    const last = Math.max(0, firstIndex(known.length, (at) => (known[at] as number) > offset) - 1);
    return (this.offsets[to][last] as number) + offset - (known[last] as number);
  }
}

/** Only what the other position states is compared: a line with no columns agrees with any range that starts on it. */
function agree(range: Range, other: Range, stated: Position): boolean {
  if (stated.kind === 'lines' && stated.column === undefined)
    return range.start >= other.start && range.start <= other.end;
  const statesEnd = !stated.startOnly && (stated.kind === 'offsets' || stated.endColumn !== undefined);
  return range.start === other.start && (!statesEnd || range.end === other.end);
}
