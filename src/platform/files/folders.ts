import fs from 'node:fs';
import path from 'node:path';
import { foldersOf } from '../../core/paths.ts';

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
