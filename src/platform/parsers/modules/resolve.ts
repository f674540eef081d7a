import path from 'node:path';
import { MODULE_EXTENSIONS } from './module.ts';

export const isRelative = (specifier: string): boolean => /^\.\.?(\/|$)/.test(specifier);

/** The package that a bare specifier reaches into. */
export const packageOf = (specifier: string): string | undefined => /^(@[^/]+\/)?[^/]+/.exec(specifier)?.[0];

/** The file that a relative specifier names, by the rules of Node.js, TypeScript and bundlers. Others give undefined. */
export function resolveSpecifier(
  importer: string,
  specifier: string,
  isFile: (path: string) => boolean,
): string | undefined {
  if (!isRelative(specifier)) return undefined;
  const target = path.posix.join(path.posix.dirname(importer), specifier).replace(/\/$/, '');
  // TypeScript has an import name the file that will be emitted.
  const source = target.replace(/\.([mc]?)js(x?)$/, '.$1ts$2');
  const stems = [target, path.posix.join(target, 'index')];
  const completed = stems.flatMap((stem) => MODULE_EXTENSIONS.map((extension) => `${stem}.${extension}`));
  return [target, source, `${source}x`, ...completed].find(isFile);
}
