// Finds who imports a module, and which package ships it.
import path from 'node:path';
import { FixError } from '../../core/index.ts';
import type { ModuleFacts } from '../../platform/parsers/modules.ts';
import { isModule, isRelative, readModule, resolveSpecifier } from '../../platform/parsers/modules.ts';
import { buildKeyOf, stemOf } from './catalogue.ts';
import type { Frozen } from './frozen.ts';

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
      const text = content instanceof Buffer ? content.toString() : '';
      for (const [, , specifier = '', goesOn] of text.matchAll(SPECIFIER)) {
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

export interface Package {
  manifest: string;
  name?: string;
  isPublished: boolean;
  /** The files that it offers, relative to the repository's root. They need not exist. */
  entries: string[];
  /** Those of them that its bare name stands for. */
  main: string[];
}

const stringsIn = (value: unknown): string[] =>
  typeof value === 'string' ? [value] : Object.values(value ?? {}).flatMap(stringsIn);

/** The npm packages of a repository. */
export class Packages {
  private readonly frozen: Frozen;
  private readonly byFolder = new Map<string, Package | null>();

  constructor(frozen: Frozen) {
    this.frozen = frozen;
  }

  private parse(manifest: string): Package | null {
    try {
      const { name, private: isPrivate, ...fields } = JSON.parse(this.frozen.text(manifest).trim());
      const resolved = (...values: unknown[]): string[] => [
        ...new Set(stringsIn(values).map((entry) => path.posix.join(manifest, '..', entry))),
      ];
      const { exports, bin } = fields;
      const hasSubpaths = typeof exports === 'object' && Object.keys(exports ?? {}).some((key) => key.startsWith('.'));
      const stated = resolved(fields.main, fields.module, fields.types, hasSubpaths ? exports['.'] : exports);
      const main = stated.length || exports ? stated : resolved('index.js');
      const entries = [...new Set([...main, ...resolved(fields.browser, bin, exports)])];
      return { manifest, name, isPublished: Boolean(name) && !isPrivate, entries, main };
    } catch {
      // A manifest that cannot be read ships nothing.
      return null;
    }
  }

  /** The package that a file is part of. */
  around(file: string): Package | undefined {
    const folder = path.posix.dirname(file);
    const find = (): Package | null => {
      const manifest = path.posix.join(folder, 'package.json');
      if (this.frozen.isFile(manifest)) return this.parse(manifest);
      return folder === '.' ? null : (this.around(folder) ?? null);
    };
    return this.byFolder.getOrInsertComputed(folder, find) ?? undefined;
  }

  /** The package whose entry point is this file, or is built from it. */
  enteredBy(file: string): Package | undefined {
    const found = this.around(file);
    return found?.entries.some((entry) => buildKeyOf(entry) === buildKeyOf(file)) ? found : undefined;
  }
}
