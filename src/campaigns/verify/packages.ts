import path from 'node:path';
import { buildKeyOf } from './catalogue.ts';
import type { Frozen } from './frozen.ts';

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
