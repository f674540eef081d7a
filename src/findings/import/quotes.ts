// Text that a report quotes proves the positions inside it, and lets them follow it when it has moved.
import { attempt, CR, FixError, LF, type Range } from '../../core/index.ts';
import { findAtLineStart, spellingsOf } from '../reports/passages.ts';
import type { Position, Quote } from '../reports/report.ts';
import { SourceText } from '../reports/source-text.ts';

const withoutLastBreak = (text: string): string => text.replace(/\r?\n$/, '');

/** The lines that a needle fills from this offset, with the break after them. */
function wholeLinesAt(file: SourceText, needle: Buffer, start: number): Range | undefined {
  const end = start + needle.length;
  const next = file.bytes[end] ?? LF;
  if (!file.holdsAt(needle, start) || (next !== LF && next !== CR)) return undefined;
  return { start, end: file.lines.startOf(file.lines.indexAt(end) + 1) };
}

/** The quoted bytes, if they are where the report says. */
export function quoteInPlace(file: SourceText, { position, text, extent }: Quote): Range | undefined {
  const span = attempt(() => file.resolve(position));
  if (span instanceof FixError) return undefined;
  const exact = extent !== 'lines' && spellingsOf(file, text).find((needle) => file.holdsAt(needle, span.start));
  if (exact) return { start: span.start, end: span.start + exact.length };
  if (extent === 'span') return undefined;

  const { lines, bytes, bomLength } = file;
  const lineStart = lines.startOf(lines.indexAt(span.start));
  for (const needle of spellingsOf(file, withoutLastBreak(text))) {
    const found =
      wholeLinesAt(file, needle, lineStart) ?? (lineStart ? undefined : wholeLinesAt(file, needle, bomLength));
    if (found) return { start: lineStart, end: found.end };
  }
  if (extent === 'lines') return undefined;
  // Some producers quote what encloses the region, or trim its line.
  const around = bytes.subarray(lineStart, lines.startOf(lines.indexAt(span.end) + 1));
  for (const needle of spellingsOf(file, text.trim())) {
    const at = around.indexOf(needle, Math.max(0, span.end - lineStart - needle.length));
    if (at !== -1 && lineStart + at <= span.start)
      return { start: lineStart + at, end: lineStart + at + needle.length };
  }
  return undefined;
}

const termsOf = (position: Position): Position[] => (position.also ? [position, position.also] : [position]);

/** The position as counted from the start of the quoted text, in whichever terms the two share. */
function rebased(position: Position, quote: Quote, wholeLines: boolean): Position | undefined {
  const origins = termsOf(quote.position);
  const lineOrigin = origins.find((origin) => origin.kind === 'lines');
  const offsetOrigin = origins.find((origin) => origin.kind === 'offsets');
  const indent = (lineOrigin?.column ?? 1) - 1;
  const inLines = termsOf(position).find((terms) => terms.kind === 'lines');
  if (inLines && lineOrigin) {
    const { line, endLine = line } = inLines;
    const columnOf = (number: number, column: number | undefined): number | undefined =>
      wholeLines || number !== lineOrigin.line ? column : (column ?? 0) - indent;
    const column = columnOf(line, inLines.column);
    const endColumn = columnOf(endLine, inLines.endColumn);
    const shift = lineOrigin.line - 1;
    return { ...inLines, also: undefined, line: line - shift, endLine: endLine - shift, column, endColumn };
  }
  if (position.kind !== 'offsets' || offsetOrigin?.counting.unit !== position.counting.unit) return undefined;
  if (wholeLines && lineOrigin?.counting.unit !== position.counting.unit) return undefined;
  const shift = offsetOrigin.start - (wholeLines ? indent : 0);
  return { ...position, also: undefined, start: position.start - shift, end: position.end - shift };
}

function within(quoted: Buffer, position: Position | undefined): Range | undefined {
  const range = position && attempt(() => new SourceText(quoted).resolve(position));
  return range instanceof FixError ? undefined : range;
}

/** Where a position inside the quote is now: where the quote is still in place, or else at its only occurrence. */
export function followQuote(file: SourceText, quote: Quote, position: Position): Range | undefined {
  const text = Buffer.from(quote.text);
  const own = quote.extent === 'unknown' ? within(text, rebased(quote.position, quote, false)) : undefined;
  const wholeLines = quote.extent === 'lines' || (quote.extent === 'unknown' && own?.end !== text.length);
  let found = quoteInPlace(file, { ...quote, extent: wholeLines ? 'lines' : 'span' });
  for (const needle of spellingsOf(file, wholeLines ? withoutLastBreak(quote.text) : quote.text)) {
    const [start, another] = found ? [] : wholeLines ? findAtLineStart(file, needle) : file.find(needle);
    if (start === undefined || another !== undefined) continue;
    found = wholeLines ? wholeLinesAt(file, needle, start) : { start, end: start + needle.length };
  }
  const inner = found && within(file.bytes.subarray(found.start, found.end), rebased(position, quote, wholeLines));
  return found && inner && { start: found.start + inner.start, end: found.start + inner.end };
}
