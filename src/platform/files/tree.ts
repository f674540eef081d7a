// Finds a checkout's root, and reads its files without following a link out of it.
import fs from 'node:fs';
import path from 'node:path';
import { attempt, codeOf, type FileState, FixError, LIMITS, mebibytes, messageOf, orThrow } from '../../core/index.ts';

export const isWithin = (folder: string, file: string): boolean =>
  file === folder || file.startsWith(folder.endsWith(path.sep) ? folder : folder + path.sep);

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
export const findRoot = (directory: string): string =>
  nearestWith('.git', directory) ?? nearestWith(CONFIG_FILE, directory) ?? directory;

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
        const cause = 'it has other hard links, which replacing it would leave with the old bytes';
        return new FixError('refused', `${path}: ${cause}`);
      }
      return file;
    });
  }

  require(path: string): DiskFile | null {
    return orThrow(this.read(path));
  }
}

export interface DiskFile extends FileState {
  stats: fs.Stats;
}

const { O_RDONLY, O_NOFOLLOW, O_NONBLOCK } = fs.constants;

export const isAbsent = (error: unknown): boolean => codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR';

/** A file that was read and is still open. */
export interface OpenFile extends DiskFile {
  descriptor: number;
}

export function readOpenFile(descriptor: number): OpenFile {
  const stats = fs.fstatSync(descriptor);
  if (!stats.isFile()) throw new FixError('refused', 'it is not a regular file');
  if (stats.size > LIMITS.fileBytes) throw new FixError('refused', `it is larger than ${mebibytes(LIMITS.fileBytes)}`);
  const buffer = Buffer.allocUnsafe(stats.size);
  const bytes = buffer.subarray(0, fs.readSync(descriptor, buffer, 0, stats.size, 0));
  return { bytes, mode: stats.mode & 0o7777, stats, descriptor };
}

/** A regular file's bytes and mode; null if nothing is there. Anything else at the path is refused. */
export function readDiskFile(file: string): DiskFile | null {
  const opened = openDiskFile(file);
  if (opened) fs.closeSync(opened.descriptor);
  return opened && { bytes: opened.bytes, mode: opened.mode, stats: opened.stats };
}

/** The same, left open for the caller to close. */
export function openDiskFile(file: string): OpenFile | null {
  let descriptor: number;
  try {
    // Without O_NONBLOCK, opening a named pipe would wait for a writer.
    descriptor = fs.openSync(file, O_RDONLY | O_NOFOLLOW | O_NONBLOCK);
  } catch (error) {
    if (isAbsent(error)) return null;
    if (codeOf(error) === 'ELOOP') throw new FixError('refused', 'it is a symbolic link');
    throw new FixError('refused', `it cannot be read (${messageOf(error)})`);
  }
  try {
    return readOpenFile(descriptor);
  } catch (error) {
    fs.closeSync(descriptor);
    throw error;
  }
}
