// Replacing one file: a staged copy beside it, then a rename.
import fs from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { codeOf, type FileState, foldersOf, sameState } from '../../core/index.ts';
import { type DiskFile, type OpenFile, readDiskFile, readOpenFile } from './tree.ts';

export const CHANGED_BY_OTHERS = 'someone else changed it meanwhile';

export const stagedPath = (file: string, label: string, index: number): string =>
  path.join(path.dirname(file), `.remedy-${label}-${index}.tmp`);

/** Creates the staged file. Anything at that path is removed first, since it could be a link to another file. */
export function createStaged(staged: string): number {
  try {
    return fs.openSync(staged, 'wx', 0o600);
  } catch (error) {
    if (codeOf(error) !== 'EEXIST') throw error;
    fs.unlinkSync(staged);
    return fs.openSync(staged, 'wx', 0o600);
  }
}

/** Returns the open descriptor, for the caller to flush. */
export function writeStaged(staged: string, { bytes, mode }: FileState, replaces: DiskFile | null): number {
  if (!replaces) fs.mkdirSync(path.dirname(staged), { recursive: true });
  const descriptor = createStaged(staged);
  try {
    fs.writeFileSync(descriptor, bytes);
    if (replaces) keepOwner(descriptor, replaces.stats);
    fs.fchmodSync(descriptor, mode);
    return descriptor;
  } catch (error) {
    fs.closeSync(descriptor);
    throw error;
  }
}

function keepOwner(descriptor: number, { uid, gid }: fs.Stats): void {
  // Only root can give a file away. As with git and editors, another's file becomes this user's, but in its old group.
  for (const owner of [uid, -1]) {
    try {
      fs.fchownSync(descriptor, owner, gid);
      return;
    } catch (error) {
      // EINVAL: in a container, an id that is not mapped.
      if (codeOf(error) !== 'EPERM' && codeOf(error) !== 'EINVAL') throw error;
    }
  }
}

/**
 * Renames the staged copy over the file, or with no target removes the file.
 * No system call compares and renames at once, so the old file stays open, to see what was written to it in between.
 */
export function replaceFile(file: string, staged: string, target: FileState | null, current: OpenFile | null): void {
  if (target && !sameState(readDiskFile(staged), target)) throw new Error('its staged copy is missing or damaged');
  // An editor that saves by renaming leaves the open file untouched, under no name.
  if (fs.lstatSync(file, { throwIfNoEntry: false })?.ino !== current?.stats.ino) throw new Error(CHANGED_BY_OTHERS);
  if (target) fs.renameSync(staged, file);
  else fs.unlinkSync(file);

  const late = current && readOpenFile(current.descriptor);
  if (!late || sameState(late, current)) return;
  fs.closeSync(writeStaged(staged, late, late));
  fs.renameSync(staged, file);
  throw new Error(CHANGED_BY_OTHERS);
}

const fsync = promisify(fs.fsync);
const close = promisify(fs.close);

/** Off the main thread: the last close of a replaced file frees its blocks, which takes longer than its rename. */
export async function closeAll(descriptors: readonly number[]): Promise<void> {
  await Promise.all(descriptors.map((descriptor) => close(descriptor)));
}

/** Makes the files durable and closes them. Started together, the syncs share the file system's commits. */
export async function flush(descriptors: readonly number[]): Promise<void> {
  const results = await Promise.allSettled(descriptors.map((descriptor) => fsync(descriptor)));
  for (const descriptor of descriptors) fs.closeSync(descriptor);
  for (const result of results) if (result.status === 'rejected') throw result.reason;
}

/** Removes those of the folders, relative to the root, that hold nothing. Give the deepest first. */
export function removeEmptyFolders(root: string, folders: Iterable<string>): void {
  for (const folder of folders) {
    try {
      fs.rmdirSync(path.join(root, folder));
    } catch {
      // It holds something, or is gone already.
    }
  }
}

/** The folders above some files, the deepest first. */
export function foldersAbove(files: Iterable<string>): string[] {
  return [...foldersOf(files)].filter(Boolean).sort((a, b) => b.length - a.length);
}
