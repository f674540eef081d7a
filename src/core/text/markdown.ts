// Writes Markdown for pull requests and comments.
import { clip } from '../strings.ts';

const LONGEST_TEXT = 200;

/** Someone else's text as a code span, where a forge finds no markup, mention, link or issue to close. */
export function code(text: string): string {
  const plain = clip(text.replace(/[\p{Cc}\p{Bidi_Control}\u2028\u2029]+/gu, ' ').trim(), LONGEST_TEXT)
    // Commit messages and titles are searched for these also within a span.
    .replace(/([#!])(?=\d)/g, '$1\u200b');
  const fence = '`'.repeat(1 + Math.max(0, ...(plain.match(/`+/g) ?? []).map(({ length }) => length)));
  return fence.length > 1 || !plain ? `${fence} ${plain} ${fence}` : fence + plain + fence;
}

export function markdownTable(headings: readonly string[], rows: readonly (readonly (string | number)[])[]): string {
  const cell = (value: string | number): string =>
    typeof value === 'number' ? String(value) : code(value).replace(/\\*\|/g, '\\|');
  const lines = [headings, headings.map(() => '---'), ...rows.map((row) => row.map(cell))];
  return lines.map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}
