import { createRequire } from 'node:module';
import type { MdastNode } from 'satteri';
import type { Range } from '../contracts/records.js';

// Loaded on first use, so that an audit of unchanged documents does without it.
const load = createRequire(import.meta.url);
const parser = (): typeof import('satteri') => load('satteri');

export type MarkdownNode = MdastNode;

export const isMarkdown = (path: string): boolean => /\.(mdx?|markdown)$/i.test(path);

/** GitHub's Markdown with frontmatter, as mdast. Offsets count UTF-16 units, after any byte order mark. */
export const parseMarkdown = (text: string): MarkdownNode => parser().markdownToMdast(text);

/** The same for MDX. Throws where the text is not MDX. */
export const parseMdx = (text: string): MarkdownNode => parser().mdxToMdast(text);

export const childrenOf = (node: MarkdownNode): readonly MarkdownNode[] => ('children' in node ? node.children : []);

/** A node and all below it, in document order. It does not recurse, since a document can nest without limit. */
export function* descendants(root: MarkdownNode): Generator<MarkdownNode> {
  const pending = [root];
  for (let node = pending.pop(); node; node = pending.pop()) {
    yield node;
    const children = childrenOf(node);
    for (let index = children.length - 1; index >= 0; index--) pending.push(children[index] as MarkdownNode);
  }
}

export function rangeOf({ position }: MarkdownNode): Range {
  return { start: position?.start.offset ?? 0, end: position?.end.offset ?? 0 };
}

/** The words that a reader sees in a node. */
export function textOf(root: MarkdownNode): string {
  let text = '';
  for (const node of descendants(root)) if (node.type === 'text' || node.type === 'inlineCode') text += node.value;
  return text;
}
