// Draws a fix: as a diff, on one line, or as its shape.
import { operationText, type ShapePart } from '../../src/core/model/grouping.ts';
import { counted } from '../../src/core/strings.ts';
import type { ExcerptLine, FileExcerpt, Span } from '../../src/plans/shapes/excerpt.ts';
import { visible } from './text.tsx';

const INLINE_SPANS = 80;
const SHAPE_PARTS = 8;
// With more highlights than this, old and new text in one narrow line cannot be told apart.
const LEGIBLE_MARKS = 6;
const WHITE_SPACE: Record<string, string> = { ' ': '·', '\t': '⇥   ', '\n': '↵', '\r': '␍' };

type Sign = ExcerptLine['sign'];

function Piece({ span: { text, kind, changed }, sign }: { span: Span; sign: Sign }) {
  const isBlank = changed && !text.trim();
  const shown = visible(isBlank ? text.replace(/[ \t\r\n]/g, (character) => WHITE_SPACE[character] ?? '') : text);
  if (!changed)
    return kind === 'name' || kind === 'space' || kind === 'symbol' ? shown : <span class={kind}>{shown}</span>;
  const Suppression = sign === '-' ? 'del' : 'ins';
  return <Suppression class={isBlank ? 'blank' : /\w/.test(text) ? 'wordy' : undefined}>{shown}</Suppression>;
}

/** Neighbouring changed tokens read better as one highlight. */
function joined(spans: readonly Span[], alsoAlike = false): Span[] {
  const result: Span[] = [];
  for (const span of spans) {
    const last = result.at(-1);
    if (last && last.changed === span.changed && (span.changed || (alsoAlike && last.kind === span.kind)))
      last.text += span.text;
    else result.push({ ...span });
  }
  return result;
}

const LINE_CLASSES = { ' ': 'line', '-': 'line removed', '+': 'line added' };

/** @param flagged the line to point at, where nothing changes */
export function Diff({ files, flagged }: { files: readonly FileExcerpt[]; flagged?: number }) {
  return (
    <>
      {files.map(({ path, operations, hunks, omitted }) => (
        <figure class="diff" key={path}>
          <figcaption>
            {visible(path)}
            {operations.map((operation) => (
              <span class="badge plain" key={operation.kind}>
                {visible(operationText(operation))}
              </span>
            ))}
          </figcaption>
          {hunks.map((lines) => (
            <div class="hunk" key={lines[0]?.number}>
              {lines.map(({ sign, number, spans }) => (
                <div class={`${LINE_CLASSES[sign]}${number === flagged ? ' flagged' : ''}`} key={sign + number}>
                  <span class="gutter">{number}</span>
                  <span class="sign">{sign === '-' ? '−' : sign}</span>
                  <code>
                    {joined(spans, true).map((span) => (
                      <Piece span={span} sign={sign} />
                    ))}
                  </code>
                </div>
              ))}
            </div>
          ))}
          {omitted > 0 && (
            <p class="hunk line caution">
              {counted(omitted, 'more line')} are not shown here; remedy diff prints them.
            </p>
          )}
        </figure>
      ))}
    </>
  );
}

/** The first run of changed lines as one line: what stays is written once. */
function interleaved(lines: readonly ExcerptLine[]): { span: Span; sign: Sign }[] {
  const side = (sign: Sign): Span[] => joined(lines.filter((line) => line.sign === sign).flatMap(({ spans }) => spans));
  const old = side('-').reverse();
  const next = side('+').reverse();
  const merged: { span: Span; sign: Sign }[] = [];
  while (old.length || next.length) {
    if (old.at(-1)?.changed) merged.push({ span: old.pop() as Span, sign: '-' });
    else if (next.at(-1)?.changed) merged.push({ span: next.pop() as Span, sign: '+' });
    else {
      const kept = next.pop();
      const same = old.pop();
      const span = (kept ?? same) as Span;
      merged.push({ span: span.kind === 'space' ? { ...span, text: ' ' } : span, sign: ' ' });
    }
  }
  return merged;
}

interface InlineProps {
  files: readonly FileExcerpt[];
  /** It starts at most this many characters before what it changes. */
  lead?: number;
  /** A sample of a tangled change shows only its result. */
  isSample?: boolean;
}

/** A fix on one line. */
export function InlineDiff({ files, lead = 40, isSample }: InlineProps) {
  const [file] = files;
  const lines = file?.hunks[0] ?? [];
  const start = lines.findIndex(({ sign }) => sign !== ' ');
  if (start === -1) return <span class="muted">{visible(file?.operations.map(operationText).join(', ') ?? '')}</span>;
  const end = lines.findIndex(({ sign }, index) => index > start && sign === ' ');
  const shown = lines.slice(start, end === -1 ? undefined : end);
  const both = interleaved(shown);
  const marks = both.filter(({ span }) => span.changed);
  const isResult = isSample && marks.length > LEGIBLE_MARKS && marks.some(({ sign }) => sign === '+');
  const pieces = isResult ? both.filter(({ sign }) => sign !== '-') : both;
  let first = Math.max(
    0,
    pieces.findIndex(({ span }) => span.changed),
  );
  for (let length = 0; first > 0; first--) {
    length += pieces[first - 1]?.span.text.length ?? 0;
    if (length > lead) break;
  }
  const isCut = first > 0;
  if (pieces[first]?.sign === ' ' && pieces[first]?.span.kind === 'space') first++;
  const changed = (each: readonly ExcerptLine[]): number => each.filter(({ sign }) => sign !== ' ').length;
  const more = changed(files.flatMap(({ hunks }) => hunks.flat())) - changed(shown);
  return (
    <code class="inline">
      {more > 0 && <span class="badge plain">+{counted(more, 'line')}</span>}
      {isResult && <span class="gap">→ </span>}
      {isCut && <span class="gap">…</span>}
      {pieces.slice(first, first + INLINE_SPANS).map((piece) => (
        <Piece {...piece} />
      ))}
    </code>
  );
}

const withPlaceholders = (text: string) =>
  visible(text)
    .split(/(\$(?:[A-Z]|\d+))/)
    .map((piece, index) => (index % 2 ? <var>{piece}</var> : piece));

/** @param isBrief whether a shape of many parts is named by its first */
export function Shape({ parts, isBrief }: { parts: readonly ShapePart[]; isBrief?: boolean }) {
  const shown = isBrief && parts.length > 2 ? 1 : SHAPE_PARTS;
  return (
    <span class="shape">
      {parts.slice(0, shown).map((part, index) => (
        <>
          {index > 0 && <span class="gap"> … </span>}
          {'words' in part ? (
            <span class="words">{part.words}</span>
          ) : (
            <>
              {!(part.from && part.to) && <span class="gap">{part.to ? '+' : '−'}</span>}
              {part.from && <del>{withPlaceholders(part.from)}</del>}
              {part.from && part.to && <span class="gap"> → </span>}
              {part.to && <ins>{withPlaceholders(part.to)}</ins>}
            </>
          )}
        </>
      ))}
      {parts.length > shown && <span class="gap rest"> and more edits</span>}
    </span>
  );
}
