import { attempt, decode, FixError, withLf } from '../../core/index.ts';
import { type Outline, outlineOf } from '../../platform/parsers/markdown/outline.ts';
import type { NamedKind } from './renames.ts';
import { successorsInPlace } from './successors.ts';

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

export function siteMayHaveAnchor(outline: Outline, anchor: string): boolean {
  return looseSets.getOrInsertComputed(outline, () => new Set(outline.anchors.map(loose))).has(loose(anchor));
}

/** A heading is known by the text under it; one with none, by its place. */
export const HEADINGS: NamedKind = {
  successors: (before, after) => successorsInPlace(before, after, 0.6),
  read(path, bytes) {
    const text = decode(bytes);
    const outline = attempt(() => outlineOf(path, text));
    const headings = outline instanceof FixError ? [] : outline.headings;
    return new Map(
      headings.map(({ anchor, depth, end }, index) => {
        const [previous, next] = [headings[index - 1], headings[index + 1]];
        const place = Buffer.from(`${previous?.anchor} ${depth} ${next?.anchor}`).toString('hex');
        return [anchor.toLowerCase(), withLf(text.slice(end, next?.start)).trim() || place];
      }),
    );
  },
};
