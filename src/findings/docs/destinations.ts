import path from 'node:path';
import { unescape as percentDecoded } from 'node:querystring';
import { folderOf } from '../../core/index.ts';

/** A link's URL in its three parts, as written. The query and fragment keep their `?` and `#`. */
export interface Destination {
  path: string;
  query: string;
  fragment: string;
}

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
export function targetOf(document: string, { path: written }: Destination): string | undefined {
  return written ? joined(written.startsWith('/') ? '' : folderOf(document), percentDecoded(written)) : document;
}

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
