// Formats text for a terminal: safely escaped, coloured, and in tables.
import { styleText } from 'node:util';
import { withLf } from '../../core/index.ts';

// Control characters but tab and line feed, line separators, and the marks that reorder text.
const OBEYED = /[^\P{Cc}\t\n]|[\u2028\u2029\p{Bidi_Control}]/gu;

const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;

/** Text from a report or a command, with whatever a terminal would obey shown instead. */
export const printable = (text: string): string => withLf(text).replace(OBEYED, escaped);

/** The same on one line, so that a name cannot pose as another row. */
export const inline = (text: string): string => text.replace(OBEYED, escaped).replace(/[\t\n]/g, escaped);

export const toJson = (value: unknown): string =>
  JSON.stringify(value).replace(/[\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]/g, escaped);

export type Style = Parameters<typeof styleText>[0];

export const paint = (style: Style, text: string, stream: NodeJS.WriteStream = process.stdout): string =>
  styleText(style, text, { stream });

export type Column = { heading: string; numeric?: boolean };

/** Cells must be printable already. */
export function table(columns: readonly Column[], rows: readonly (readonly string[])[]): string {
  const widths = columns.map(({ heading }, index) =>
    rows.reduce((width, row) => Math.max(width, row[index]?.length ?? 0), heading.length),
  );
  const line = (cells: readonly string[]): string =>
    cells
      .map((cell, index) =>
        columns[index]?.numeric ? cell.padStart(widths[index] ?? 0) : cell.padEnd(widths[index] ?? 0),
      )
      .join('  ')
      .trimEnd();
  return [paint('bold', line(columns.map(({ heading }) => heading))), ...rows.map(line)].join('\n');
}

export const indent = (text: string, by = '  '): string => text.replace(/^(?=.)/gm, by);

/** One word of a shell command that a person can paste. */
export const shellWord = (word: string): string =>
  /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;

export const checkLine = (isOk: boolean, text: string): string =>
  `${isOk ? paint('green', 'ok  ') : paint('red', 'FAIL')}  ${text}`;
