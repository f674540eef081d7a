// Extracts a Markdown document's links, headings and code spans.
import Slugger, { slug } from 'github-slugger';
import { messageOf, type Range } from '../../../core/index.ts';
import { callParserSync } from '../host.ts';
import { elementsIn, isHeadingTag } from './html.ts';
import { isMigrationHeading, migrationContextsOf } from './migration.ts';
import { childrenOf, descendants, type MarkdownNode, parseMarkdown, parseMdx, rangeOf, textOf } from './parse.ts';

const EXTERNAL = /^([a-z][a-z0-9+.-]*:|\/\/)/i;
// As Docusaurus, MkDocs, kramdown and Nextra write a heading's own id.
const OWN_ID = /(?:\{(?::|\/\*)? ?#([^\s{}*]+)[^{}]*\}|\[#([^\s[\]]+)\])[ #]*$/;
const DESTINATION = /\s*(?:<([^<>\n]*)>|((?:\\.|\([^\s()]*\)|[^\s()\\])+))/dy;
const INCLUDE = /^[ \t]*(--8<--|\{%|\{\{[#<%]|:::\s+\w+\.|<!--\s*@include)/m;

/** The range is that of the destination as written. */
export interface Link extends Range {
  url: string;
  /** Where the link's text is, when it only repeats the destination. */
  label?: Range;
}

/** The range is that of the heading itself. */
export interface Heading extends Range {
  anchor: string;
  depth: number;
}

/** What the audit and routing need of a document. Offsets count UTF-16 units, after any byte order mark. */
export interface Outline {
  frontmatter?: string;
  /** Those within the repository or its site. */
  links: Link[];
  externalLinks: number;
  headings: Heading[];
  /** Every name that a fragment can have, the headings' among them. */
  anchors: string[];
  /** The start and end of each inline code span, flat: there are many, and outlines are stored. */
  code: number[];
  fences: (Range & { language: string })[];
  /** Sentences, rows and tables, in order. */
  migration: Range[];
  migrationSections: Range[];
  /** Set when a site generator would add text to it. */
  hasIncludes?: true;
  /** Why a .mdx file had to be read as Markdown. */
  mdxError?: string;
}

/** Where an attribute's value starts in a tag. */
function valueOffset(tag: string, attribute: string): number {
  const match = new RegExp(`[\\s"']${attribute}\\s*=\\s*["']?`, 'i').exec(tag);
  return match ? match.index + match[0].length : 0;
}

class OutlineReader {
  private readonly text: string;
  readonly outline: Outline = {
    links: [],
    externalLinks: 0,
    headings: [],
    anchors: [],
    code: [],
    fences: [],
    migration: [],
    migrationSections: [],
  };
  private readonly slugger = new Slugger();
  private section?: { range: Range; depth: number };

  constructor(text: string) {
    this.text = text;
  }

  read(node: MarkdownNode): void {
    const { outline, text } = this;
    switch (node.type) {
      case 'inlineCode': {
        const { start, end } = rangeOf(node);
        outline.code.push(start, end);
        break;
      }
      case 'link':
      case 'image':
      case 'definition':
        if (this.isLocal(node.url)) this.addLink(node, node.url);
        break;
      case 'heading':
      case 'paragraph':
      case 'table':
        if (node.type === 'heading') this.addHeading(textOf(node), node.depth, rangeOf(node));
        for (const context of migrationContextsOf(node, text)) outline.migration.push(context);
        break;
      case 'code':
        outline.fences.push({ ...rangeOf(node), language: node.lang?.toLowerCase() ?? '' });
        break;
      case 'html': {
        const { start, end } = rangeOf(node);
        for (const { name, attributes, offset, text: title } of elementsIn(text.slice(start, end))) {
          const range = { start: start + offset, end };
          if (isHeadingTag(name)) outline.anchors.push(this.slugger.slug(title), slug(title.trim()));
          this.addElement(attributes, range);
        }
        break;
      }
      case 'mdxJsxFlowElement':
      case 'mdxJsxTextElement': {
        const literal = node.attributes.flatMap((each) =>
          each.type === 'mdxJsxAttribute' && typeof each.value === 'string' ? [[each.name, each.value]] : [],
        );
        const { id, ...others } = Object.fromEntries(literal);
        // What a component makes of its other properties is its own affair.
        this.addElement(/^[a-z]/.test(node.name ?? '') ? { id, ...others } : { id }, rangeOf(node));
        break;
      }
      case 'mdxjsEsm':
        outline.hasIncludes = true;
        break;
      case 'yaml':
        outline.frontmatter = node.value;
    }
  }

  private isLocal(url: string): boolean {
    if (EXTERNAL.test(url)) this.outline.externalLinks++;
    return url !== '' && !EXTERNAL.test(url);
  }

  private addLink(node: MarkdownNode, url: string): void {
    const { start, end } = rangeOf(node);
    const source = this.text.slice(start, end);
    const last = childrenOf(node).at(-1);
    const opener = node.type === 'definition' ? ']:' : '](';
    const from = last ? rangeOf(last).end - start : 0;
    // An image's description can hold brackets too, and a link in a quotation can go on after a `>`.
    const plain = source.indexOf(opener + url, from);
    const after = (plain < 0 ? source.indexOf(opener, from) : plain) + opener.length;
    const verbatim = source.indexOf(url, after);
    DESTINATION.lastIndex = after;
    const written = DESTINATION.exec(source)?.indices;
    const [first, stop] =
      verbatim >= 0 && /^[\s<>]*$/.test(source.slice(after, verbatim))
        ? [verbatim, verbatim + url.length]
        : (written?.[1] ?? written?.[2] ?? [0, source.length]);
    const lead = ['[', '[`'].find((each) => last && source.startsWith(`${each}${url}${each.slice(1)}]`))?.length;
    const label = lead ? { start: start + lead, end: start + lead + url.length } : undefined;
    this.outline.links.push({ url, start: start + first, end: start + stop, label });
  }

  private addElement(attributes: Record<string, string | undefined>, { start, end }: Range): void {
    const { id, name, href, src, poster, srcset = '' } = attributes;
    for (const anchor of [id, name]) if (anchor) this.outline.anchors.push(anchor);
    // A URL can hold commas, so only one after a descriptor, or before a space, parts two.
    const sources = srcset.split(/\s+[\d.]+[wx]\s*(?:,|$)|,\s/);
    const source = this.text.slice(start, end);
    for (const [attribute, urls] of Object.entries({ href: [href], src: [src], poster: [poster], srcset: sources })) {
      let from: number | undefined;
      for (const url of urls.map((each) => each?.trim())) {
        if (!url || !this.isLocal(url)) continue;
        from ??= valueOffset(source, attribute);
        const length = source.startsWith(url, from) ? 0 : source.slice(from).search(/["'>]|$/);
        // Where entities spell the URL, it is the whole value.
        const at = source.slice(from, from + length + url.length).indexOf(url);
        const [first, stop] = at < 0 ? [from, from + length] : [from + at, from + at + url.length];
        this.outline.links.push({ url, start: start + first, end: start + stop });
        from = stop;
      }
    }
  }

  private addHeading(title: string, depth: number, range: Range): void {
    const { headings, anchors, migrationSections } = this.outline;
    const own = OWN_ID.exec(this.text.slice(Math.max(range.start, range.end - 256), range.end));
    const onGitHub = this.slugger.slug(title);
    const anchor = own?.[1] ?? own?.[2] ?? onGitHub;
    headings.push({ anchor, depth, ...range });
    anchors.push(...new Set([anchor, onGitHub]));
    if (this.section && depth <= this.section.depth) {
      this.section.range.end = range.start;
      this.section = undefined;
    }
    if (this.section || !isMigrationHeading(title)) return;
    this.section = { range: { start: range.start, end: this.text.length }, depth };
    migrationSections.push(this.section.range);
  }
}

export const isMdx = (path: string): boolean => /\.mdx$/i.test(path);

function outlineFrom(root: MarkdownNode, text: string): Outline {
  const reader = new OutlineReader(text);
  for (const node of descendants(root)) reader.read(node);
  if (INCLUDE.test(text)) reader.outline.hasIncludes = true;
  return reader.outline;
}

/** Runs in the parser process. A string says why the text is not MDX. */
export function mdxOutlineHere(text: string): Outline | string {
  try {
    return outlineFrom(parseMdx(text), text);
  } catch (error) {
    return messageOf(error);
  }
}

/**
 * Throws FixError for a document that nests too deeply.
 * @param text without a byte order mark
 */
export function outlineOf(path: string, text: string): Outline {
  if (!isMdx(path)) return outlineFrom(parseMarkdown(text), text);
  const read = callParserSync('mdxOutline', text) ?? 'its JavaScript nests too deeply';
  if (typeof read !== 'string') return read;
  // Site generators allow more than MDX does, such as `{#id}`, and GitHub shows the file as Markdown.
  return { ...outlineFrom(parseMarkdown(text), text), mdxError: read, hasIncludes: true };
}
