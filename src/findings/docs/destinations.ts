// Reads and rewrites the URLs of links, as GitHub resolves them.
import path from 'node:path';
import { unescape as percentDecoded } from 'node:querystring';
import { attempt, decode, FixError, folderOf, withLf } from '../../core/index.ts';
import { type Outline, outlineOf } from '../../platform/parsers/markdown/outline.ts';
import type { NamedKind } from './renames.ts';
import { successorsInPlace } from './successors.ts';

/** A link's URL in its three parts, as written. The query and fragment keep their `?` and `#`. */
export type Destination = { path: string; query: string; fragment: string };

export function destinationOf(url: string): Destination {
  const [, written = '', query = '', fragment = ''] = /^([^?#]*)([^#]*)(.*)$/s.exec(url) ?? [];
  return { path: written, query, fragment };
}

/** A path from a folder, as a path from the root. Undefined where it leaves the repository. */
export function joined(folder: string, relative: string): string | undefined {
  const result = path.posix.join(folder || '.', relative).replace(/\/$/, '');
  if (result === '..' || result.startsWith('../')) return undefined;
  return result === '.' ? '' : result;
}

/** As on GitHub, a leading slash stands for the repository's root. */
export const targetOf = (document: string, { path: written }: Destination): string | undefined =>
  written ? joined(written.startsWith('/') ? '' : folderOf(document), percentDecoded(written)) : document;

export const anchorOf = ({ fragment }: Destination): string =>
  percentDecoded(fragment.slice(1)).replace(/^user-content-/, '');

/** The way from a folder to a target, with the `/` or `./` before it and the `/` after it that the old way had. */
export function pathLike(old: string, folder: string, target: string): string {
  const relative = old.startsWith('/') ? `/${target}` : path.posix.relative(`/${folder}`, `/${target}`) || '.';
  const dotted = old.startsWith('./') && !/^\.\.?(\/|$)/.test(relative) ? `./${relative}` : relative;
  return old.endsWith('/') ? `${dotted}/` : dotted;
}

/** Escapes what would end a destination or change its meaning, in Markdown, HTML or a table. */
export function escapeUrl(text: string): string {
  return text.replace(/[\s%?#()<>"'`&|\\:{}]/g, (sign) =>
    sign < '\x80' ? `%${sign.charCodeAt(0).toString(16).toUpperCase().padStart(2, '0')}` : encodeURIComponent(sign),
  );
}

// GitHub's own: the top of a page, a folder's README, a line of the source, a footnote.
const BUILT_IN = /^(|top|readme|L\d+(C\d+)?(-L\d+(C\d+)?)?|fn(ref)?-.+|:~:.*)$/i;

const anchorSets = new WeakMap<Outline, Set<string>>();
const looseSets = new WeakMap<Outline, Set<string>>();

export function hasAnchor(outline: Outline, anchor: string): boolean {
  const plain = (each: string): string => each.toLowerCase().replace(/^user-content-/, '');
  const anchors = anchorSets.getOrInsertComputed(outline, () => new Set(outline.anchors.map(plain)));
  return anchors.has(anchor.toLowerCase()) || BUILT_IN.test(anchor);
}

/** Site generators differ from GitHub in what they do with signs, accents and repeated headings. */
const loose = (anchor: string): string =>
  anchor
    .toLowerCase()
    .normalize('NFKD')
    .replace(/[^\p{L}\p{N}]/gu, '');

export const siteMayHaveAnchor = (outline: Outline, anchor: string): boolean =>
  looseSets.getOrInsertComputed(outline, () => new Set(outline.anchors.map(loose))).has(loose(anchor));

/** A heading is known by the text under it; one with none, by its place. */
export const HEADINGS: NamedKind = {
  successors: (before, after) => successorsInPlace(before, after, 0.6),
  read(path, bytes) {
    const text = decode(bytes);
    const outline = attempt(() => outlineOf(path, text));
    const headings = outline instanceof FixError ? [] : outline.headings;
    return new Map(
      headings.map(({ anchor, depth, end }, index) => {
        const previous = headings[index - 1];
        const next = headings[index + 1];
        const place = Buffer.from(`${previous?.anchor} ${depth} ${next?.anchor}`).toString('hex');
        return [anchor.toLowerCase(), withLf(text.slice(end, next?.start)).trim() || place];
      }),
    );
  },
};
