import fs from 'node:fs';
import { getOrAdd } from '../contracts/collections.js';
import { attempt, FixError } from '../contracts/errors.js';
import { revisionOf } from '../contracts/file-state.js';
import { compareText, sha256 } from '../contracts/hash.js';
import { Snapshot } from '../snapshot/snapshot.js';
import { gitBytes } from '../workspace/git.js';
import { Tree } from '../workspace/tree.js';

// Up to here, searching git's listing for each needle costs less than splitting it.
const FEW_NEEDLES = 40;

/** `id` is git's for the file's content; a plain folder has none. */
export interface Entry {
  path: string;
  id?: string;
}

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

/** The checkout as one verification sees it. A file that bears on a claim is read once, and names the revision. */
export class Frozen {
  private readonly tree: Tree;
  private readonly contents = new Map<string, Content>();
  private readonly digests = new Map<string, string | null>();
  private listed?: Buffer | null;
  private surveyed?: Survey;

  constructor(readonly root: string) {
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
    return getOrAdd(this.contents, file, () => this.peek(file));
  }

  /** Empty for a file that is absent or cannot be read. */
  text(file: string): string {
    const content = this.read(file);
    return content instanceof Buffer ? content.toString() : '';
  }

  digest(file: string): string | null {
    return getOrAdd(this.digests, file, () => {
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

  private get index(): Buffer | null {
    const list = (): Buffer | undefined => gitBytes(this.root, ['ls-files', '-z', '--stage']);
    this.listed ??= (fs.existsSync(`${this.root}/.git`) && list()) || null;
    return this.listed;
  }

  /** At least the committed files whose path or id holds one of the needles. It walks no folder of a git checkout. */
  committed(needles: readonly string[]): Entry[] {
    const { index } = this;
    if (!index) return this.survey.files.map((path) => ({ path }));
    if (needles.length > FEW_NEEDLES) return index.toString().split('\0').slice(0, -1).map(entryOf);
    const starts = new Set<number>();
    for (const needle of needles.filter(Boolean)) {
      for (let at = index.indexOf(needle); at >= 0; at = index.indexOf(needle, index.indexOf(0, at)))
        starts.add(index.lastIndexOf(0, at) + 1);
    }
    return [...starts]
      .sort((a, b) => a - b)
      .map((start) => entryOf(index.toString('utf8', start, index.indexOf(0, start))));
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
