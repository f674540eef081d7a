import path from 'node:path';
import { FixError } from '../../core/index.ts';
import { isModule, type ModuleFacts, readModule } from '../../platform/parsers/modules/module.ts';
import { isRelative, resolveSpecifier } from '../../platform/parsers/modules/resolve.ts';
import { buildKeyOf, stemOf } from './catalogue.ts';
import type { Frozen } from './frozen.ts';
import type { Package } from './packages.ts';

const SPECIFIER = /\b(?:from|import|require)\s*\(?\s*(['"`])([^'"`\n$]*)(?:\1(?!\s*\+)|(\$|\1))/g;
const COMPONENT = /\.(vue|svelte|astro|mdx)$/;

export interface Mention {
  importer: string;
  specifier: string;
  /** False where a bundler's alias, a computed path or a language that is not parsed leaves it open. */
  isCertain: boolean;
}

/** Who imports what. Specifiers are found by pattern, so that only the files that matter are parsed. */
export class Imports {
  private readonly frozen: Frozen;
  /** The modules that could not be read, each with the cause. */
  readonly unread = new Map<string, string>();
  private readonly byName = new Map<string, Omit<Mention, 'isCertain'>[]>();
  private readonly computed: Omit<Mention, 'isCertain'>[] = [];
  private readonly parsed = new Map<string, ModuleFacts>();

  constructor(frozen: Frozen) {
    this.frozen = frozen;
    for (const importer of frozen.survey.files.filter((file) => isModule(file) || COMPONENT.test(file))) {
      const content = frozen.peek(importer);
      if (content instanceof FixError) this.unread.set(importer, content.message);
      for (const [, , specifier = '', goesOn] of content instanceof Buffer
        ? content.toString().matchAll(SPECIFIER)
        : []) {
        const target = isRelative(specifier) ? path.posix.join(importer, '..', specifier) : specifier;
        if (goesOn) this.computed.push({ importer, specifier });
        else this.byName.getOrInsert(stemOf(target.replace(/\/$/, '')), []).push({ importer, specifier });
      }
    }
  }

  factsOf(file: string): ModuleFacts {
    return this.parsed.getOrInsertComputed(file, () => readModule(file, this.frozen.text(file)));
  }

  /** The imports that mean a module, which need not exist any more, by its path or as a package's entry point. */
  of(module: string, entered?: Package): Mention[] {
    const { isFile } = this.frozen;
    const stem = stemOf(module);
    const isMain = entered?.main.some((entry) => buildKeyOf(entry) === buildKeyOf(module));
    const names = [stem, stemOf(entered?.name ?? '')];
    if (stem === 'index') names.splice(1, 0, stemOf(path.posix.dirname(module)));
    const tail = `/${module.replace(/(\/index)?\.\w+$/, '')}`;
    const written = [...new Set(names)].flatMap((name) => this.byName.get(name) ?? []);
    const found = written.flatMap(({ importer, specifier }): Mention[] => {
      const resolved =
        resolveSpecifier(importer, specifier, isFile) ??
        resolveSpecifier(importer, specifier, (file) => file === module);
      if (resolved === module || (isMain && specifier === entered?.name))
        return [{ importer, specifier, isCertain: isModule(importer) }];
      const aliased = !isRelative(specifier) && /^[^/]+(\/.+?)(\/index)?(\.\w+)?$/.exec(specifier)?.[1];
      return aliased && tail.endsWith(aliased) ? [{ importer, specifier, isCertain: false }] : [];
    });
    const reaches = ({ importer, specifier }: Omit<Mention, 'isCertain'>): boolean =>
      isRelative(specifier) && module.startsWith(path.posix.join(importer, '..', specifier).replace(/^\.\/$/, ''));
    return [...found, ...this.computed.filter(reaches).map((mention) => ({ ...mention, isCertain: false }))];
  }
}
