// Reads the HTML inside a Markdown document.
import { createRequire } from 'node:module';

const load = createRequire(import.meta.url);

export interface HtmlElement {
  name: string;
  attributes: Record<string, string>;
  /** Where its tag starts in the fragment. */
  offset: number;
  /** Of a heading, the words inside. */
  text: string;
}

export const isHeadingTag = (name: string): boolean => /^h[1-6]$/.test(name);

/** The elements that open in a fragment of HTML. */
export function elementsIn(html: string): HtmlElement[] {
  if (!/=|<h\d/i.test(html)) return [];
  const { Parser } = load('htmlparser2') as typeof import('htmlparser2');
  const elements: HtmlElement[] = [];
  let heading: HtmlElement | undefined;
  const parser = new Parser({
    onopentag(name, attributes) {
      elements.push({ name, attributes, offset: parser.startIndex, text: '' });
      if (isHeadingTag(name)) heading = elements.at(-1);
    },
    ontext(text) {
      if (heading) heading.text += text;
    },
    onclosetag(name) {
      if (isHeadingTag(name)) heading = undefined;
    },
  });
  parser.end(html);
  return elements;
}
