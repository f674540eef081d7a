// The checkout as one verification sees it. A file that bears on a claim is read once, and names the revision.
import fs from 'node:fs';
import { attempt, compareText, FixError, nulFields, revisionOf, sha256 } from '../../core/index.ts';
import { Snapshot } from '../../platform/files/snapshot.ts';
import { Tree } from '../../platform/files/tree.ts';
import { gitBytes } from '../../platform/git/git.ts';

/** `id` is git's for the file's content; a plain folder has none. */
export type Entry = { path: string; id?: string };

export interface Survey {
  files: string[];
  /** Links and submodules that cannot be entered, each with the cause. */
  closed: Map<string, string>;
}

export type Content = Buffer | null | FixError;

function entryOf(record: string): Entry {
  const tab = record.indexOf('\t');
  return { id: record.slice('100644 '.length, tab - ' 0'.length), path: record.slice(tab + 1) };
}

export class Frozen {
  readonly root: string;
  private readonly tree: Tree;
  private readonly contents = new Map<string, Content>();
  private readonly digests = new Map<string, string | null>();
  private surveyed?: Survey;

  constructor(root: string) {
    this.root = root;
    this.tree = new Tree(root);
  }

  /** Reads a file that may have no bearing, and so is not kept. */
  peek(file: string): Content {
    const known = this.contents.get(file);
    if (known !== undefined) return known;
    const state = attempt(() => this.tree.read(file));
    return state instanceof FixError ? state : (state?.bytes ?? null);
  }

  read(file: string): Content {
    return this.contents.getOrInsertComputed(file, () => this.peek(file));
  }

  /** Empty for a file that is absent or cannot be read. */
  text(file: string): string {
    const content = this.read(file);
    return content instanceof Buffer ? content.toString() : '';
  }

  digest(file: string): string | null {
    return this.digests.getOrInsertComputed(file, () => {
      const content = this.read(file);
      return content instanceof Buffer ? sha256(content) : null;
    });
  }

  isFile = (file: string): boolean => {
    try {
      return fs.statSync(`${this.root}/${file}`, { throwIfNoEntry: false })?.isFile() ?? false;
    } catch {
      return false;
    }
  };

  get revision(): string {
    return revisionOf([...this.contents.keys()].sort(compareText).map((file) => [file, this.digest(file)]));
  }

  /** The files of git's index. It walks no folder of a git checkout. */
  committed(): Entry[] {
    const index = fs.existsSync(`${this.root}/.git`) && gitBytes(this.root, ['ls-files', '-z', '--stage']);
    return index ? nulFields(index).map(entryOf) : this.survey.files.map((path) => ({ path }));
  }

  /** Everything that is tracked or that git does not ignore. */
  get survey(): Survey {
    this.surveyed ??= this.walk();
    return this.surveyed;
  }

  private walk(): Survey {
    const files = new Set<string>();
    const closed = new Map<string, string>();
    for (const [name, kind] of new Snapshot(this.root).entries) {
      const target = kind === 'link' ? attempt(() => this.tree.contain(`${this.root}/${name}`)) : name;
      if (kind === 'opaque') closed.set(name, 'it is a submodule, or outside the sparse checkout');
      else if (target instanceof FixError) closed.set(name, target.message);
      else if (kind === 'file' || target === name || this.isFile(target)) files.add(target);
    }
    return { files: [...files].sort(compareText), closed };
  }
}
