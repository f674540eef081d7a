// Cuts out the lines around a fix, with the changed words highlighted.
import { applyEdits, type Change, type Edit, type FileOperation, type Lines } from '../../core/index.ts';
import { hunksOf } from '../../core/text/unified-diff.ts';
import { Weave } from '../weave.ts';
import { tokenEdits } from './shape.ts';
import { type Dialect, dialectOf, type Token, type TokenKind, tokenize } from './tokens.ts';

const CONTEXT_LINES = 3;
const MOST_LINES = 2000;
// Of a longer unchanged stretch of a line, the middle is left out. What changed in it never is.
const LONGEST_UNCHANGED = 400;
const PIECES = /\r?\n|[ \t]+|[\p{L}\p{N}_]+|./gsu;

export interface Span {
  text: string;
  /** A gap stands for unchanged text that is left out. */
  kind: TokenKind | 'gap';
  changed?: true;
}

export interface ExcerptLine {
  sign: ' ' | '-' | '+';
  /** In the old text, but for an added line. */
  number: number;
  spans: Span[];
}

export interface FileExcerpt {
  path: string;
  operations: FileOperation[];
  hunks: ExcerptLine[][];
  /** How many lines of a very long diff follow those in `hunks`. */
  omitted: number;
}

/** Strings and comments are compared word by word, so that a changed quote is marked without all that it encloses. */
function tokensOf(text: string, dialect: Dialect): Token[] {
  return tokenize(text, dialect).flatMap((token) => {
    const pieces = ['string', 'comment', 'space'].includes(token.kind) && token.text.match(PIECES);
    return pieces ? pieces.map((piece) => ({ ...token, text: piece })) : [token];
  });
}

function shortened(spans: Span[]): Span[] {
  const result: Span[] = [];
  let run: Span[] = [];
  const flush = (): void => {
    const text = run.map((span) => span.text).join('');
    const kept = LONGEST_UNCHANGED / 4;
    if (text.length <= LONGEST_UNCHANGED) result.push(...run);
    else {
      const head = text.slice(0, kept);
      const tail = text.slice(-kept);
      result.push({ text: head, kind: 'name' }, { text: '…', kind: 'gap' }, { text: tail, kind: 'name' });
    }
    run = [];
  };
  for (const span of spans) {
    if (span.changed) flush();
    (span.changed ? result : run).push(span);
  }
  flush();
  return result;
}

/** Splits tokens into lines. A line end is shown only where it is what changed. */
function linesOf(tokens: readonly Token[], changed: ReadonlySet<Token>, showsEnds: boolean): Span[][] {
  const lines: Span[][] = [[]];
  for (const token of tokens) {
    const isEnd = token.text.endsWith('\n');
    const isChanged = changed.has(token);
    if (!isEnd || (isChanged && showsEnds)) lines.at(-1)?.push(isChanged ? { ...token, changed: true } : token);
    if (isEnd) lines.push([]);
  }
  if (!tokens.length || tokens.at(-1)?.text.endsWith('\n')) lines.pop();
  return lines.map(shortened);
}

function markedLines(removed: string, added: string, dialect: Dialect): [removed: Span[][], added: Span[][]] {
  const old = tokensOf(removed, dialect);
  const next = tokensOf(added, dialect);
  const changed = new Set(tokenEdits(old, next).flatMap((edit) => [...edit.removed, ...edit.added]));
  const onlyEnds = [...changed].every(({ text }) => text.endsWith('\n'));
  return [linesOf(old, changed, onlyEnds), linesOf(next, changed, onlyEnds)];
}

const isInComment = (line: string): boolean => /^\s*\*(\s|\/|$)/.test(line);

function hunksAround(file: Lines, edits: readonly Edit[], dialect: Dialect): Pick<FileExcerpt, 'hunks' | 'omitted'> {
  const flat = new Weave(
    file.bytes.length,
    edits.map((edit) => ({ edit, round: 0, owners: [] })),
  ).flatten(() => true);
  if (!flat.length) return { hunks: [], omitted: 0 };
  // Only the lines nearby are compared, so the cost follows the fix and not its file.
  const first = Math.max(0, file.indexAt(flat[0]?.start ?? 0) - CONTEXT_LINES);
  const offset = file.startOf(first);
  const before = file.bytes.subarray(offset, file.startOf(file.indexAt(flat.at(-1)?.end ?? 0) + CONTEXT_LINES + 1));
  const { bytes, map } = applyEdits(
    before,
    flat.map(({ start, end, text }) => ({ start: start - offset, end: end - offset, text })),
  );
  let room = MOST_LINES;
  const hunks = hunksOf(before, bytes, map).map(({ oldStart, newStart, lines: all }) => {
    const lines = all.slice(0, Math.max(0, room));
    room -= all.length;
    const shown: ExcerptLine[] = [];
    const numbers = { '-': first + oldStart, '+': first + newStart };
    let pending = { '-': '', '+': '' };
    const flush = (): void => {
      const [removed, added] = markedLines(pending['-'], pending['+'], dialect);
      for (const spans of removed) shown.push({ sign: '-', number: numbers['-']++, spans });
      for (const spans of added) shown.push({ sign: '+', number: numbers['+']++, spans });
      pending = { '-': '', '+': '' };
    };
    lines.forEach((line, index) => {
      const sign = line[0];
      const text = line.slice(1);
      if (sign === '-' || sign === '+') pending[sign] += lines[index + 1]?.[0] === '\\' ? text : `${text}\n`;
      if (sign !== ' ') return;
      flush();
      shown.push({ sign, number: numbers['-']++, spans: contextSpans(text, dialect) });
      numbers['+']++;
    });
    flush();
    return shown;
  });
  return { hunks: hunks.filter((lines) => lines.length), omitted: Math.max(0, -room) };
}

function contextSpans(line: string, dialect: Dialect): Span[] {
  const text = line.replace(/\r$/, '');
  return shortened(dialect.comment && isInComment(text) ? [{ text, kind: 'comment' }] : tokenize(text, dialect));
}

/** @param fileOf the text that the change's edits address */
export function excerptOf({ edits, operations = [] }: Change, fileOf: (path: string) => Lines): FileExcerpt[] {
  const byPath = Map.groupBy(edits, (edit) => edit.path);
  return [...new Set([...byPath.keys(), ...operations.map(({ path }) => path)])].map((path) => {
    const own = operations.filter((operation) => operation.path === path);
    const file = fileOf(path);
    const isDeleted = own.some(({ kind }) => kind === 'delete');
    const made = isDeleted ? [{ path, start: 0, end: file.bytes.length, text: '' }] : (byPath.get(path) ?? []);
    return { path, operations: own, ...hunksAround(file, made, dialectOf(path)) };
  });
}

/** The lines around a finding that has no fix. */
export function surroundings(path: string, file: Lines, line: number): FileExcerpt {
  const lines: ExcerptLine[] = [];
  for (let number = Math.max(1, line - CONTEXT_LINES); number <= line + CONTEXT_LINES; number++) {
    const text = file.textOf(number - 1);
    if (text) lines.push({ sign: ' ', number, spans: contextSpans(text.replace(/\n$/, ''), dialectOf(path)) });
  }
  return { path, operations: [], hunks: lines.length ? [lines] : [], omitted: 0 };
}
