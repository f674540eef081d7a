import { isAscii, isUtf8 } from 'node:buffer';
import { firstIndex, getOrAdd } from '../contracts/collections.js';
import { FixError } from '../contracts/errors.js';
import type { Range } from '../contracts/records.js';
import { Haystack } from '../regions/haystack.js';
import { locate } from '../regions/locate.js';
import type { Counting, Place, Unit } from './report.js';

const BOM = Buffer.from('\ufeff');
const UNITS: readonly Unit[] = ['byte', 'utf16', 'codePoint'];
const DEFAULT_LINE_BREAKS = ['\r\n', '\n'];

type LinePlace = Extract<Place, { kind: 'lines' }>;

/** One file as a producer saw it. Every producer's coordinates become byte ranges here. */
export class SourceText extends Haystack {
  readonly isText: boolean;
  readonly bomLength: number;
  /** The offset after each multi-byte character, in every unit. Between two of them, all units count alike. */
  private readonly marks: Record<Unit, number[]> = { byte: [0], utf16: [0], codePoint: [0] };
  private readonly lineTables = new Map<readonly string[], Range[]>();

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
      this.marks.byte.push(byte);
      this.marks.utf16.push(utf16);
      this.marks.codePoint.push(codePoint);
    }
  }

  /** @param unchanged whether these are known to be the bytes that the producer saw */
  resolve(place: Place, unchanged = false): Range {
    if (!this.isText) throw new FixError('refused', 'the file is not UTF-8, so the positions do not address its bytes');
    if (place.kind === 'region') return locate(this, place.region, unchanged);
    const { unit } = place.counting;
    if (unit !== 'unknown') return this.inUnit(place, unit);
    const [range, ...others] = UNITS.map((candidate) => this.inUnit(place, candidate)) as [Range, ...Range[]];
    if (others.some((other) => other.start !== range.start || other.end !== range.end)) {
      throw new FixError('refused', 'the report does not say how it counts columns, and on this line that matters');
    }
    return range;
  }

  private inUnit(place: Exclude<Place, { kind: 'region' }>, unit: Unit): Range {
    const origin = place.counting.countsBom ? 0 : this.bomLength;
    const range =
      place.kind === 'offsets'
        ? { start: this.advance(origin, place.start, unit), end: this.advance(origin, place.end, unit) }
        : this.onLines(place, origin, unit);
    if (!(range.start >= 0 && range.start <= range.end && range.end <= this.bytes.length)) throw outside();
    return range;
  }

  private onLines(
    { counting, line, column = 1, endLine = line, endColumn }: LinePlace,
    origin: number,
    unit: Unit,
  ): Range {
    const table = this.lineTable(counting);
    const offsetOf = (number: number, at: number | undefined): number => {
      // Producers write the end of a file with no final newline as the start of the line after it.
      if (number === table.length + 1 && at === 1) return this.bytes.length;
      const text = table[number - 1];
      if (!text || (at ?? 1) < 1) throw outside();
      const offset = at === undefined ? text.end : this.advance(Math.max(text.start, origin), at - 1, unit);
      if (offset > (table[number]?.start ?? this.bytes.length)) throw outside();
      return offset;
    };
    return { start: offsetOf(line, column), end: offsetOf(endLine, endColumn) };
  }

  /** Each line without its line break. */
  private lineTable({ lineBreaks = DEFAULT_LINE_BREAKS }: Counting): Range[] {
    return getOrAdd(this.lineTables, lineBreaks, () => {
      const escaped = lineBreaks.map((text) => Buffer.from(text).toString('hex').replace(/../g, '\\x$&'));
      const table: Range[] = [];
      let start = 0;
      for (const match of this.bytes.toString('latin1').matchAll(new RegExp(escaped.join('|'), 'g'))) {
        table.push({ start, end: match.index });
        start = match.index + match[0].length;
      }
      table.push({ start, end: this.bytes.length });
      return table;
    });
  }

  private advance(fromByte: number, count: number, unit: Unit): number {
    if (!Number.isSafeInteger(count)) throw new FixError('refused', 'a position in the report is not a whole number');
    if (unit === 'byte' || this.marks.byte.length === 1) return fromByte + count;
    return this.convert(this.convert(fromByte, 'byte', unit) + count, unit, 'byte');
  }

  private convert(offset: number, from: Unit, to: Unit): number {
    const known = this.marks[from];
    const mark = Math.max(0, firstIndex(known.length, (at) => (known[at] as number) > offset) - 1);
    return (this.marks[to][mark] as number) + offset - (known[mark] as number);
  }
}

const outside = (): FixError =>
  new FixError('stale', 'the position is not in the file as it is now; make a new report');
