import { paint, printable, type Style } from '../terminal.ts';

function styleOf(line: string, inHunk: boolean): Style | undefined {
  if (line.startsWith('@@')) return 'cyan';
  if (!inHunk) return 'bold';
  return line.startsWith('+') ? 'green' : line.startsWith('-') ? 'red' : undefined;
}

/** A patch for reading. Unlike the patch itself, it shows control characters, and the CR of a changed line. */
export function patchText(patch: string): string {
  let inHunk = false;
  return patch
    .replace(/\n$/, '')
    .split('\n')
    .map((line) => {
      inHunk = line.startsWith('@@') || (inHunk && !line.startsWith('diff '));
      const style = styleOf(line, inHunk);
      const text = printable(line.replace(/\r$/, style ? '^M' : ''));
      return style ? paint(style, text) : text;
    })
    .join('\n');
}
