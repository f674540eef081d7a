// Finds old text in a file. The match is exact, except that LF in a report may stand for the file's CRLF.
import { FixError, LF, type Range } from '../../core/index.ts';
import type { Hunk } from './report.ts';
import { type SourceText, withCrlf } from './source-text.ts';

export interface Passage extends Range {
  /** Set when it matched only with CRLF for its LFs. */
  converted?: boolean;
}

const GONE = new FixError('stale', 'the old text is not in the file as it is now');
const REPEATED = new FixError('stale', 'the file changed, and the old text matches in more than one place');
const ADVICE = 'add the text around it, or the "line" that it starts on';
const NOT_UNIQUE = new FixError('refused', `the old text occurs more than once; ${ADVICE}`);

/** The text as it is written, and then as a CRLF checkout would hold it. */
export function spellingsOf(file: SourceText, text: string): Buffer[] {
  const converted = file.usesCrlf ? withCrlf(text) : text;
  return converted === text ? [Buffer.from(text)] : [Buffer.from(text), Buffer.from(converted)];
}

/** The first two places at which the needle starts a line. */
export function findAtLineStart(file: SourceText, needle: Buffer): number[] {
  const first = [...new Set([0, file.bomLength])].filter((offset) => file.holdsAt(needle, offset));
  return [...first, ...file.find(Buffer.concat([Buffer.of(LF), needle])).map((offset) => offset + 1)];
}

export function findText(file: SourceText, text: string, line?: number): Passage {
  // In a CRLF file, a text that starts with LF would otherwise match from the middle of a line end.
  for (const needle of spellingsOf(file, text).reverse()) {
    let found = file.find(needle);
    if (found.length > 1 && line) {
      const { start, end } = file.lines.rangeOf(line - 1);
      found = file.find(needle, { start, end: end - 1 + needle.length });
      if (!found.length) throw REPEATED;
    }
    if (found.length > 1) throw NOT_UNIQUE;
    const [start] = found;
    if (start !== undefined) return { start, end: start + needle.length };
  }
  throw GONE;
}

/**
 * A hunk is at its stated line if its old text is there, else at the one place where that text is.
 * @param trusted whether line numbers can be believed with no context to confirm them
 */
export function findHunk(file: SourceText, hunk: Hunk, trusted: boolean): Passage {
  const { bytes, bomLength, lines } = file;
  const stated = lines.starts[hunk.index];
  for (const [spelling, needle] of spellingsOf(file, hunk.text).entries()) {
    const fits = (start: number): boolean =>
      file.holdsAt(needle, start) &&
      (!hunk.atStart || start <= bomLength) &&
      (!hunk.atEnd || start + needle.length === bytes.length);
    const expected = stated === undefined ? [] : stated ? [stated] : needle.length ? [0, bomLength] : [bomLength];
    let found = trusted || hunk.hasContext ? expected.filter(fits).slice(0, 1) : [];
    if (!found.length && needle.length) {
      const last = bytes.length - needle.length;
      const atEnd = last === 0 || bytes[last - 1] === LF ? [last] : [];
      found = (hunk.atEnd ? atEnd : findAtLineStart(file, needle)).filter(fits);
    }
    if (found.length > 1) throw REPEATED;
    const [start] = found;
    if (start !== undefined) return { start, end: start + needle.length, converted: spelling > 0 };
  }
  throw GONE;
}

/** Lines `from..to` of a passage. */
export function linesOf({ lines }: SourceText, passage: Passage, from: number, to: number): Passage {
  const first = lines.indexAt(passage.start);
  const offsetOf = (index: number): number => Math.max(passage.start, lines.startOf(first + index));
  return { start: offsetOf(from), end: offsetOf(to), converted: passage.converted };
}
