// Small helpers for text, and for the sentences that people read.

const decoder = new TextDecoder();

/** UTF-8, without a byte order mark. */
export const decode = (bytes: Uint8Array): string => decoder.decode(bytes);

export const withLf = (text: string): string => (text.includes('\r') ? text.replaceAll('\r\n', '\n') : text);

/** Each with its line end. */
export const splitLines = (text: string): string[] => text.match(/[^\n]*\n|[^\n]+/g) ?? [];

/** From 1. */
export function lineAt(text: string, offset: number): number {
  let line = 1;
  for (let at = text.indexOf('\n'); at >= 0 && at < offset; at = text.indexOf('\n', at + 1)) line++;
  return line;
}

/** The fields that a command such as `git ls-files -z` ends with NUL. */
export const nulFields = (output: Buffer | string | undefined): string[] =>
  output?.toString().split('\0').slice(0, -1) ?? [];

/** "1 fix", "1,200 fixes". */
export function counted(count: number, noun: string): string {
  const plural = noun.endsWith('x') ? `${noun}es` : `${noun.replace(/(?<=[^aeiou])y$/, 'ie')}s`;
  return `${grouped(count)} ${count === 1 ? noun : plural}`;
}

// Intl would add its start-up time to every command.
export const grouped = (count: number): string => String(count).replace(/\B(?=(\d{3})+$)/g, ',');

/** "a, b, c and 12 more". */
export function some(names: readonly string[], most = 5): string {
  const shown = names.slice(0, most).join(', ');
  return names.length > most ? `${shown} and ${grouped(names.length - most)} more` : shown;
}

/** At most `length` code units, never ending inside a surrogate pair. */
export const clip = (text: string, length: number): string =>
  text.length <= length ? text : text.slice(0, length).replace(/[\ud800-\udbff]$/, '');

/** With an ellipsis where it is longer than `length`. */
export const abridged = (text: string, length: number): string =>
  text.length > length ? `${clip(text, length)}…` : text;
