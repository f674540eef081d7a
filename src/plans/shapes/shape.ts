// Reduces a change to its shape, such as `var → let`.
import type { FileOperation, ShapePart } from '../../core/index.ts';
import { differences } from '../../core/text/list-diff.ts';
import type { Passage } from './passages.ts';
import { type Token, tokenize } from './tokens.ts';

export interface Shape {
  parts: ShapePart[];
  /** The names and literals that the change brings in. Fixes of one shape that differ in these are told apart by them. */
  introduced: string;
}

const LITERAL = /^("""|'''|["'`}]|\/\/|\/\*|#)([\s\S]*?)("""|'''|["'`]|\$\{|\*\/)?$/;

/** A name or literal as its delimiters and what it says. `'it\'s'` and `"it's"` say the same. */
function split({ kind, text }: Token): [open: string, content: string, close: string] | undefined {
  if (kind === 'name' || kind === 'number') return ['', text, ''];
  if (kind !== 'string' && kind !== 'comment') return undefined;
  const [, open = '', content = '', close = ''] = LITERAL.exec(text) ?? [];
  if (kind === 'string')
    return [open, content.includes('\\') ? content.replace(/\\(["'`])|(\\\\)/g, '$1$2') : content, close];
  return close === '*/' ? [`${open} `, content.trim(), ' */'] : [`${open} `, (content + close).trim(), ''];
}

const placeholder = (index: number): string => `$${index < 26 ? String.fromCharCode(65 + index) : index}`;

/** Equal contents get one placeholder, so a string that only changes its quotes differs from one that changes its text. */
function abstract(edits: readonly TokenEdit[]): { from: string; to: string }[] {
  const placeholders = new Map<string, string>();
  const word = (token: Token): string => {
    const pieces = split(token);
    // A keyword can be a property's name too, as in `['delete']` to `.delete`.
    if (!pieces || (!pieces[1] && '`}'.includes(pieces[0])))
      return (token.kind === 'keyword' && placeholders.get(token.text)) || token.text;
    return pieces[0] + placeholders.getOrInsertComputed(pieces[1], () => placeholder(placeholders.size)) + pieces[2];
  };
  return edits.map(({ removed, added }) => ({ from: removed.map(word).join(' '), to: added.map(word).join(' ') }));
}

/** The same edit made in several places counts as that edit. */
function partsOf(edits: readonly TokenEdit[]): ShapePart[] {
  if (edits.length === 1) return abstract(edits);
  const alone = abstract(edits.slice(0, 1));
  const isRepeat = (edit: TokenEdit): boolean =>
    abstract([edit]).every(({ from, to }) => from === alone[0]?.from && to === alone[0].to);
  return edits.slice(1).every(isRepeat) ? alone : abstract(edits);
}

function introducedBy(edits: readonly TokenEdit[]): string {
  const known = new Set<string | undefined>();
  for (const { removed } of edits) for (const token of removed) known.add(split(token)?.[1]);
  let introduced = '';
  for (const { added } of edits) {
    for (const token of added) {
      const content = split(token)?.[1];
      if (content && !known.has(content)) introduced += ` ${content}`;
    }
  }
  return introduced;
}

function whiteSpaceWords({ old, next, startsLine }: Passage): string {
  if (old === next) return 'no change';
  const before = old.split('\n');
  const after = next.split('\n');
  if (before.length !== after.length) return 'line breaks';
  const unindented = (lines: string[]): string =>
    lines.map((line, index) => (index || startsLine ? line.replace(/^[ \t]+/, '') : line)).join('\n');
  return unindented(before) === unindented(after) ? 'indentation' : 'spacing';
}

const OPERATION_WORDS: Record<FileOperation['kind'], string> = {
  create: 'new file',
  delete: 'deleted file',
  rename: 'renamed file',
  mode: 'file mode',
};

const isCode = ({ kind }: Token): boolean => kind !== 'space';

/** What a change does to the tokens, apart from names, literals and white space. */
export function shapeOf(passages: readonly Passage[], operations: readonly FileOperation[] = []): Shape {
  const words = operations.map(({ kind }) => OPERATION_WORDS[kind]);
  const spacings: string[] = [];
  const changed: TokenEdit[] = [];
  for (const passage of passages) {
    const { old, next, dialect } = passage;
    const found = tokenEdits(tokenize(old, dialect).filter(isCode), tokenize(next, dialect).filter(isCode));
    if (!found.length) spacings.push(whiteSpaceWords(passage));
    for (const edit of found) changed.push(edit);
  }
  if (changed.length && !words.length) return { parts: partsOf(changed), introduced: introducedBy(changed) };
  const told = [...new Set(changed.length ? words : words.concat(spacings))].sort().map((each) => ({ words: each }));
  if (!changed.length) return { parts: told.length ? told : [{ words: 'resolved by other fixes' }], introduced: '' };
  return { parts: [...told, ...partsOf(changed)], introduced: introducedBy(changed) };
}

// Past this many differing tokens the shortest diff is slow to find, and the change is a rewrite anyway.
const MAX_DISTANCE = 200;

// Up to this many pairs of tokens, it is quicker to see that none is equal than to start a diff.
const SMALL = 64;

/** Neighbouring tokens that were removed, and those that took their place. */
export type TokenEdit = { removed: Token[]; added: Token[] };

/** The edits that turn one run of tokens into another. They hold the very token objects that were passed. */
export function tokenEdits(old: readonly Token[], next: readonly Token[]): TokenEdit[] {
  const shorter = Math.min(old.length, next.length);
  let head = 0;
  let tail = 0;
  while (head < shorter && old[head]?.text === next[head]?.text) head++;
  while (head + tail < shorter && old.at(-1 - tail)?.text === next.at(-1 - tail)?.text) tail++;
  const removed = old.slice(head, old.length - tail);
  const added = next.slice(head, next.length - tail);
  if (!removed.length && !added.length) return [];

  const texts = (tokens: Token[]): string[] => tokens.map(({ text }) => text);
  const isSmall = removed.length * added.length <= SMALL;
  const isPlain = isSmall && !removed.some(({ text }) => added.some((other) => other.text === text));
  if (isPlain) return [{ removed, added }];
  return differences(texts(removed), texts(added), MAX_DISTANCE).map(({ from, to, newFrom, newTo }) => ({
    removed: removed.slice(from, to),
    added: added.slice(newFrom, newTo),
  }));
}
