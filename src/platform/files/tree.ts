import fs from 'node:fs';
import path from 'node:path';
import { attempt, FixError, messageOf, orThrow } from '../../core/index.ts';
import { type DiskFile, isAbsent, readDiskFile } from './files.ts';

export function isWithin(folder: string, file: string): boolean {
  return file === folder || file.startsWith(folder.endsWith(path.sep) ? folder : folder + path.sep);
}

/** The path with every link resolved, also where its last parts do not exist yet. */
export function realPathOf(file: string): string {
  try {
    return fs.realpathSync.native(file);
  } catch (error) {
    if (!isAbsent(error)) throw new FixError('refused', `its path cannot be resolved (${messageOf(error)})`);
    return path.join(realPathOf(path.dirname(file)), path.basename(file));
  }
}

/** One look at a checkout. It remembers which folders it has checked, so make a new one for each step. */
export class Tree {
  readonly root: string;
  private readonly plainFolders = new Map<string, boolean>();

  /** @param root a real path */
  constructor(root: string) {
    this.root = root;
  }

  /** The repository-relative real path of a file, so that two names of one file cannot hide an overlap. */
  contain(absolute: string): string {
    const real = realPathOf(absolute);
    if (isWithin(this.root, real)) return path.relative(this.root, real);
    if (isWithin(this.root, absolute)) throw new FixError('refused', 'it is a link that leads outside the repository');
    throw new FixError('refused', 'it is outside the repository');
  }

  /** Where a plan's path is on disk. Refused if it now leaves the repository or passes through a link. */
  absolute(relative: string): string {
    const file = path.join(this.root, relative);
    const parts = relative.split('/');
    if (parts.some((part) => part === '..' || part === ''))
      throw new FixError('refused', 'it is outside the repository');
    // Case-insensitive file systems open .git under any spelling.
    if (parts.some((part) => part.toLowerCase() === '.git'))
      throw new FixError('refused', "it is part of git's own files");
    const folder = path.dirname(file);
    if (!this.plainFolders.getOrInsertComputed(folder, () => realPathOf(folder) === folder))
      throw new FixError('refused', 'one of its folders is a symbolic link');
    return file;
  }

  read(relative: string): DiskFile | null {
    return readDiskFile(this.absolute(relative));
  }
}

export const CONFIG_FILE = 'remedy.config.json';

export function nearestWith(name: string, folder: string): string | undefined {
  if (fs.existsSync(path.join(folder, name))) return folder;
  const parent = path.dirname(folder);
  return parent === folder ? undefined : nearestWith(name, parent);
}

/** The git checkout around a folder; without one, the nearest folder with a config file, else the folder itself. */
export function findRoot(directory: string): string {
  return nearestWith('.git', directory) ?? nearestWith(CONFIG_FILE, directory) ?? directory;
}

/** The files that fixes would replace, each read once. */
export class WritableFiles {
  readonly tree: Tree;
  private readonly files = new Map<string, DiskFile | null | FixError>();

  constructor(root: string) {
    this.tree = new Tree(root);
  }

  /** Null for absence, and the cause for a file that cannot be replaced. */
  read(path: string): DiskFile | null | FixError {
    return this.files.getOrInsertComputed(path, () => {
      const file = attempt(() => this.tree.read(path));
      if (file instanceof FixError) return new FixError(file.outcome, `${path}: ${file.message}`);
      if (file && file.stats.nlink > 1) {
        return new FixError(
          'refused',
          `${path}: it has other hard links, which replacing it would leave with the old bytes`,
        );
      }
      return file;
    });
  }

  require(path: string): DiskFile | null {
    return orThrow(this.read(path));
  }
}
