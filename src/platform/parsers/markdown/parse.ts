// Parses Markdown and MDX, and walks the tree.
import { createRequire } from 'node:module';
import type { MdastNode } from 'satteri';
import { FixError, type Range } from '../../../core/index.ts';

// Loaded on first use, so that an audit of unchanged documents does without it.
const load = createRequire(import.meta.url);
const parser = (): typeof import('satteri') => load('satteri');

export type MarkdownNode = MdastNode;

export const isMarkdown = (path: string): boolean => /\.(mdx?|markdown)$/i.test(path);

// Parsing takes time in the square of the depth.
const DEEP_CONTAINERS = /^[ \t]*(?:> ?|(?:[-*+]|\d+[.)])[ \t]+){1000}/m;
// Emphasis and images nest within one block, and some 200,000 levels overflow the parser's stack.
const MOST_OPENERS = 100_000;

const hasCrowdedBlock = (text: string): boolean =>
  text.length > MOST_OPENERS &&
  text.split(/\n\s*\n/).some((block) => (block.match(/[*_~]|!\[/g)?.length ?? 0) > MOST_OPENERS);

/**
 * GitHub's Markdown with frontmatter, as mdast. Offsets count UTF-16 units, after any byte order mark.
 * Throws FixError for nesting that the parser would not survive.
 */
export function parseMarkdown(text: string): MarkdownNode {
  if (DEEP_CONTAINERS.test(text) || hasCrowdedBlock(text)) throw new FixError('refused', 'it nests too deeply');
  return parser().markdownToMdast(text);
}

/** The same for MDX. Throws where the text is not MDX. Its JavaScript can crash a process, so it needs the parser's own. */
export function parseMdx(text: string): MarkdownNode {
  if (DEEP_CONTAINERS.test(text)) throw new Error('it nests too deeply');
  return parser().mdxToMdast(text);
}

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
