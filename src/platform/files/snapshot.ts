// Lists and reads a repository's files and packages, as a commit would hold them.
import fs from 'node:fs';
import path from 'node:path';
import type { FileState } from '../../core/index.ts';
import { attempt, decode, FixError, folderOf, foldersAround, foldersOf, nulFields } from '../../core/index.ts';
import { gitBytes } from '../git/git.ts';
import { listSources } from '../scratch/sources.ts';
import { Tree } from './tree.ts';

export interface Package extends Manifest {
  folder: string;
}

export const isManifest = (file: string): boolean => /(^|\/)package\.json$/.test(file);

/** The repository's own npm packages. */
export function packagesIn(snapshot: Snapshot): Package[] {
  return [...snapshot.entries.keys()]
    .filter((file) => isManifest(file) && !isTestData(file))
    .sort()
    .flatMap((file) => {
      const manifest = readManifest(snapshot.textOf(file));
      return manifest ? { ...manifest, folder: folderOf(file) } : [];
    });
}

const FOREIGN = /(^|\/)(node_modules|vendor|third[_-]party|(__)?fixtures?(__)?|__snapshots__|testdata)\//;
const TESTS = /(^|\/)(tests?|__tests__)\//;

/** Whether a file is someone else's, or a test's. A README among tests is still documentation. */
export const isTestData = (file: string): boolean =>
  FOREIGN.test(file) || (TESTS.test(file) && !/^docs?\/|\/readme\.\w+$/i.test(file));

/** The parts of a package.json that Remedy reads. What has the wrong type is left out. */
export interface Manifest {
  name?: string;
  version?: string;
  scripts: Record<string, string>;
  /** Of every kind. */
  dependencies: Record<string, string>;
}

const stringsOf = (value: unknown): Record<string, string> =>
  Object.fromEntries(Object.entries(value ?? {}).filter(([, each]) => typeof each === 'string'));

/** Undefined for text that is not JSON. */
export function readManifest(text: string): Manifest | undefined {
  try {
    const manifest = JSON.parse(text);
    const { name, version } = stringsOf(manifest);
    const dependencies = { ...manifest.peerDependencies, ...manifest.devDependencies, ...manifest.dependencies };
    return { name, version, scripts: stringsOf(manifest.scripts), dependencies: stringsOf(dependencies) };
  } catch {
    return undefined;
  }
}

/** Files as they would be after a change. A null file is deleted. */
export type Overlay = ReadonlyMap<string, FileState | null>;

/** An `opaque` entry exists, but its content is elsewhere: a submodule, or a file outside a sparse checkout. */
type Entry = 'file' | 'link' | 'opaque';

/** The files that a commit of the working tree would hold, under their exact names on any file system. */
export class Snapshot {
  readonly root: string;
  readonly overlay: Overlay;
  readonly entries = new Map<string, Entry>();
  readonly folders: Set<string>;
  /** What git's index does not know of. */
  readonly untracked: string[] = [];
  private readonly tree: Tree;

  constructor(root: string, overlay: Overlay = new Map()) {
    this.root = root;
    this.overlay = overlay;
    this.tree = new Tree(root);
    const arguments_ = ['ls-files', '-z', '-t', '--stage', '--deleted', '--others', '--exclude-standard'];
    const listed = fs.existsSync(`${root}/.git`) && gitBytes(root, arguments_);
    if (listed) for (const line of nulFields(listed)) this.addListed(line);
    else {
      const { files, links } = listSources(root, '');
      for (const file of files.keys()) this.entries.set(file, 'file');
      for (const link of links) this.entries.set(link, 'link');
    }
    for (const [file, state] of overlay) {
      if (state) this.entries.set(file, 'file');
      else this.entries.delete(file);
    }
    this.folders = foldersOf(this.entries.keys());
  }

  private addListed(line: string): void {
    if (line[0] === '?') {
      const file = line.slice(2).replace(/\/$/, '');
      const isLink = fs.lstatSync(`${this.root}/${file}`, { throwIfNoEntry: false })?.isSymbolicLink();
      this.entries.set(file, line.endsWith('/') ? 'opaque' : isLink ? 'link' : 'file');
      this.untracked.push(file);
      return;
    }
    const file = line.slice(line.indexOf('\t') + 1);
    if (line[0] === 'R') this.entries.delete(file);
    else if (line[0] === 'S' || line.startsWith('160000', 2)) this.entries.set(file, 'opaque');
    else this.entries.set(file, line.startsWith('120000', 2) ? 'link' : 'file');
  }

  has(name: string): boolean {
    return this.entries.has(name) || this.folders.has(name);
  }

  isFile = (name: string): boolean => this.entries.get(name) === 'file';

  /** The path with symbolic links followed; undefined where it leads to content that is not in this snapshot. */
  follow(name: string): string | undefined {
    if (this.isFile(name) || this.folders.has(name)) return name;
    const through = [name, ...foldersAround(name)].find((each) => this.entries.has(each));
    if (through === undefined || this.isFile(through)) return name;
    if (this.entries.get(through) === 'opaque') return through === name ? name : undefined;
    const real = attempt(() => this.tree.contain(path.join(this.root, name)));
    return real instanceof FixError ? undefined : real;
  }

  /** The paths that git would ignore, whether or not they exist. */
  ignoredAmong(names: readonly string[]): Set<string> {
    const asked = names.filter((name) => !name.includes('\0')).map((name) => `./${name}\0`);
    const question = ['--no-literal-pathspecs', 'check-ignore', '--no-index', '--stdin', '-z'];
    const answer = asked.length ? gitBytes(this.root, question, asked.join('')) : undefined;
    return new Set(nulFields(answer).map((name) => name.slice(2)));
  }

  read(file: string): Buffer | FixError {
    const state = this.overlay.get(file) ?? attempt(() => this.tree.read(file));
    return state instanceof FixError ? state : (state?.bytes ?? new FixError('refused', 'there is no such file'));
  }

  /** Empty for what cannot be read. */
  textOf(file: string): string {
    const bytes = this.isFile(file) && this.read(file);
    return bytes instanceof Buffer ? decode(bytes) : '';
  }
}
