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
