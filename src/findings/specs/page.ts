// Reads and edits one text file of a spec-driven tree.
// Tickets and trackers are read by line, not as CommonMark: people glue bullets together and split tables with blank
// lines, and still mean a bullet and one table.

/** Offsets count UTF-16 code units of the page's text, a byte order mark included. */
export type Span = { start: number; end: number };

export interface TextEdit extends Span {
  path: string;
  text: string;
  order?: number;
}

/** Its span leaves out the line break. */
export interface Line extends Span {
  number: number;
  text: string;
  fenced: boolean;
  /** 1 to 6 for a heading, else 0. */
  level: number;
}

export interface Section {
  heading: Line;
  /** From the heading up to the next one that is not below it. */
  lines: Line[];
}

const FENCE = /^\s*(`{3,}(?=[^`]*$)|~{3,})(.*)$/;
const HEADING = /^(#{1,6})\s/;

function linesOf(text: string): Line[] {
  let start = text.startsWith('\ufeff') ? 1 : 0;
  let fence: string | undefined;
  return text
    .slice(start)
    .split(/\n|\r(?!\n)/)
    .map((raw, index) => {
      const content = raw.endsWith('\r') ? raw.slice(0, -1) : raw;
      const [, marks, info] = FENCE.exec(content) ?? [];
      const fenced = Boolean(fence ?? marks);
      if (!fence) fence = marks;
      else if (marks?.startsWith(fence) && !info?.trim()) fence = undefined;
      const level = fenced ? 0 : (HEADING.exec(content)?.[1]?.length ?? 0);
      const line = { number: index + 1, start, end: start + content.length, text: content, fenced, level };
      start += raw.length + 1;
      return line;
    });
}

/** A heading without its marks and its section number, which varies between templates. */
export const titleOf = (heading: Line): string => heading.text.replace(/^#+\s+(\d[\d.]*\s+)?/, '').trim();

/** One text file of a spec-driven tree. */
export class Page {
  readonly path: string;
  readonly text: string;
  readonly lines: Line[];
  /** The lines outside code fences. */
  readonly prose: Line[];
  private readonly lineBreak: string;

  constructor(path: string, text: string) {
    this.path = path;
    this.text = text;
    this.lines = linesOf(text);
    this.prose = this.lines.filter(({ fenced }) => !fenced);
    this.lineBreak = /\r\n?|\n/.exec(text)?.[0] ?? '\n';
  }

  sectionAt(heading: Line): Section {
    let end = heading.number;
    for (let next = this.lines[end]; next && !(next.level && next.level <= heading.level); ) next = this.lines[++end];
    return { heading, lines: this.lines.slice(heading.number - 1, end) };
  }

  section(title: RegExp): Section | undefined {
    const heading = this.prose.find((line) => line.level > 1 && title.test(titleOf(line)));
    return heading && this.sectionAt(heading);
  }

  replace({ start, end }: Span, text: string): TextEdit {
    return { path: this.path, start, end, text };
  }

  insertAfter({ end }: Span, lines: readonly string[]): TextEdit {
    return this.replace({ start: end, end }, lines.map((line) => this.lineBreak + line).join(''));
  }

  insertBefore({ start }: Span, lines: readonly string[]): TextEdit {
    return this.replace({ start, end: start }, lines.map((line) => line + this.lineBreak).join(''));
  }

  /** Adds a block at a section's end: inside the anchor that closes it, and before rules and the next one's anchor. */
  append({ heading, lines }: Section, block: readonly string[], anchor?: string): TextEdit {
    const closing = `<!--/SECTION:${anchor}-->`;
    const withoutCloser = ({ text }: Line): string => text.split(closing)[0] as string;
    const last = lines.findLast((line) => !/^\s*(|-{3,}|<!--SECTION:\w+-->)\s*$/.test(withoutCloser(line))) ?? heading;
    const end = last.start + withoutCloser(last).length;
    return this.insertAfter({ start: end, end }, ['', ...block, ...(end < last.end ? [''] : [])]);
  }

  /** The text after these edits of it, which must not overlap. */
  edited(edits: readonly TextEdit[]): string {
    let at = 0;
    let text = '';
    for (const edit of edits.filter(({ path }) => path === this.path).sort((a, b) => a.start - b.start)) {
      text += this.text.slice(at, edit.start) + edit.text;
      at = edit.end;
    }
    return text + this.text.slice(at);
  }
}

/** Text from a finding as one line of Markdown that cannot pose as an anchor, a link, a cell or a blocker. */
export function plain(text: string): string {
  return text
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .trim()
    .replace(/<(?=!--)/g, '&lt;')
    .replace(/\]\(/g, ']\\(')
    .replace(/🛑|✅/gu, '')
    .replaceAll('|', '\\|');
}

/** A path in backticks, or a formatter turns `__tests__` into bold text. */
export const code = (text: string): string => `\`${text.replace(/[`\p{Cc}]/gu, '?').replaceAll('|', '\\|')}\``;
