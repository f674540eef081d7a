import fs from 'node:fs';
import path from 'node:path';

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
  const folders = new Set<string>();
  for (const file of files)
    for (let folder = path.dirname(file); folder !== '.'; folder = path.dirname(folder)) folders.add(folder);
  return [...folders].sort((a, b) => b.length - a.length);
}
