// Where a document names old things on purpose.
import type { Range } from '../../../core/index.ts';
import { childrenOf, type MarkdownNode, rangeOf, textOf } from './parse.ts';

const LOOKS_BACK =
  /\b(former(ly)?|previously|renamed|no longer|deprecated|superseded|(?<!\b(is|are|be|been|being|was|were)\s)used to (be|live|have|call|use)|(was|were|been) (called|named|known as|moved|removed|replaced|dropped)|replaced (by|with)|(removed|dropped) in|migrat(e|ed|ing) from|old (name|path|location))\b/i;
const OLD_COLUMN = /^\s*(before|old|former|previous|deprecated|legacy|was)\b/i;
const MIGRATION_HEADING =
  /\bmigrating\b|\bbreaking changes\b|\b(migrat|upgrad)\w+ (from|to|guide|notes)\b|^\s*(migration|upgrading|before)\s*$/i;
const SENTENCE_END = /[.!?]\s+(?=\P{Ll}|$)/gu;

export const isMigrationHeading = (title: string): boolean => MIGRATION_HEADING.test(title);

/** Whether its words, and not the names that it cites, speak of the past. */
function looksBack(node: MarkdownNode): boolean {
  if (node.type === 'text') return LOOKS_BACK.test(node.value.replace(/\s+/g, ' '));
  return node.type !== 'inlineCode' && childrenOf(node).some((child) => child.type === 'text' && looksBack(child));
}

function sentencesLookingBack(paragraph: MarkdownNode, text: string): Range[] {
  if (!childrenOf(paragraph).some(looksBack)) return [];
  const { start, end } = rangeOf(paragraph);
  const sentences: Range[] = [];
  let sentence = { start, words: '' };
  const close = (at: number): void => {
    if (LOOKS_BACK.test(sentence.words.replace(/[\s>]+/g, ' '))) sentences.push({ start: sentence.start, end: at });
    sentence = { start: at, words: '' };
  };
  for (const child of childrenOf(paragraph)) {
    if (child.type !== 'text') {
      sentence.words += looksBack(child) ? textOf(child) : '_ _';
      continue;
    }
    const range = rangeOf(child);
    let from = range.start;
    for (const { 0: stop, index } of text.slice(range.start, range.end).matchAll(SENTENCE_END)) {
      const at = range.start + index + stop.length;
      sentence.words += text.slice(from, at);
      close(at);
      from = at;
    }
    sentence.words += text.slice(from, range.end);
  }
  close(end);
  return sentences;
}

/** The parts of a block that are a migration context: a sentence, a table's row, or a whole before/after table. */
export function migrationContextsOf(node: MarkdownNode, text: string): Range[] {
  if (node.type === 'paragraph' || node.type === 'heading') return sentencesLookingBack(node, text);
  if (node.type !== 'table') return [];
  const columns = (node.children[0]?.children ?? []).map((cell) => textOf(cell).trim().toLowerCase());
  const compares =
    columns.some((column) => OLD_COLUMN.test(column)) ||
    (columns.includes('from') && columns.includes('to')) ||
    columns.filter((column) => /^(v|version )\d/.test(column)).length > 1;
  if (compares) return [rangeOf(node)];
  return node.children.filter((row) => row.children.flatMap(childrenOf).some(looksBack)).map(rangeOf);
}
