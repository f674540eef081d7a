// Reads and edits the Markdown tables of tickets and trackers.
import type { Line, Page, Span, TextEdit } from './page.ts';

/** Its span runs from pipe to pipe; its text is trimmed. */
export interface Cell extends Span {
  text: string;
}

export type Row = { line: Line; cells: Cell[] };

const isRow = ({ text, fenced }: Line): boolean => !fenced && text.trimStart().startsWith('|');
const isRuler = ({ text }: Line): boolean => /^[\s|:-]+$/.test(text) && text.includes('-');

function rowOf(line: Line): Row {
  const cells = [...line.text.trimEnd().matchAll(/\|(?!$)((?:\\.|[^|\\])*)/g)].map((match) => ({
    start: line.start + match.index + 1,
    end: line.start + match.index + match[0].length,
    text: (match[1] as string).trim(),
  }));
  return { line, cells };
}

const rowText = (cells: readonly string[]): string => `| ${cells.join(' | ')} |`;

export function tableText(headings: readonly string[], rows: readonly (readonly string[])[]): string[] {
  return [headings, headings.map(() => '---'), ...rows].map(rowText);
}

/** A table whose columns are found by their headings. Blank lines do not end it. */
export class Table {
  readonly page: Page;
  private readonly lines: Line[];
  readonly rows: Row[];
  private readonly columns: string[];
  private readonly header: Row;

  private constructor(page: Page, lines: Line[]) {
    this.page = page;
    this.lines = lines;
    this.header = rowOf(lines[0] as Line);
    this.columns = this.header.cells.map(({ text }) => text.replace(/[*`]/g, '').toLowerCase());
    this.rows = lines.slice(1).flatMap((line) => (isRuler(line) ? [] : [rowOf(line)]));
  }

  /** The first table among the lines that has this column. */
  static find(page: Page, lines: readonly Line[] | undefined, column: string): Table | undefined {
    let run: Line[] = [];
    const runs = [run];
    for (const line of lines ?? []) {
      const startsAnother = isRow(line) && isRuler(page.lines[line.number] ?? line) && !isRuler(line);
      if (run.length && (startsAnother || (!isRow(line) && line.text.trim()))) {
        run = [];
        runs.push(run);
      }
      if (isRow(line)) run.push(line);
    }
    return runs.flatMap((rows) => (rows.length ? [new Table(page, rows)] : [])).find((table) => table.has(column));
  }

  has(column: string): boolean {
    return this.columns.includes(column);
  }

  cell(row: Row, column: string): Cell | undefined {
    return row.cells[this.columns.indexOf(column)];
  }

  /** Keeps the cell's width where the text fits, so that an aligned table stays aligned. */
  set(row: Row, column: string, text: string): TextEdit[] {
    const cell = this.cell(row, column);
    if (!cell || cell.text === text) return [];
    return [this.page.replace(cell, ` ${text.padEnd(cell.end - cell.start - 2)} `)];
  }

  /** Whether the row has other cells than the table has columns, so that none can be told by its place. */
  isRagged(row: Row): boolean {
    return row.cells.length !== this.columns.length;
  }

  /** Gives a name to a last column that the rows have and the header lacks. */
  withLast(column: string): this {
    if (!this.has(column) && this.rows[0]?.cells.length === this.columns.length + 1) this.columns.push(column);
    return this;
  }

  private textOf(values: Record<string, string>): string {
    const widths = this.header.cells.map(({ start, end }) => end - start - 2);
    return rowText(this.columns.map((column, at) => (values[column] ?? '—').padEnd(widths[at] ?? 0)));
  }

  rewrite(row: Row, values: Record<string, string>): TextEdit {
    return this.page.replace(row.line, this.textOf(values));
  }

  /** Each row gives its cells by column. */
  add(rows: readonly Record<string, string>[]): TextEdit {
    return this.page.insertAfter(
      this.lines.at(-1) as Line,
      rows.map((values) => this.textOf(values)),
    );
  }
}
