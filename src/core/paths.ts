// Paths in a repository: relative, with slashes. The root is the empty string.

export type IsFile = (path: string) => boolean;

export const folderOf = (file: string): string => file.slice(0, Math.max(0, file.lastIndexOf('/')));

/** The folders around a path, the nearest first. */
export function* foldersAround(file: string): Generator<string> {
  for (let folder = file; folder; ) {
    folder = folderOf(folder);
    yield folder;
  }
}

export function foldersOf(files: Iterable<string>): Set<string> {
  const folders = new Set(['']);
  for (const file of files)
    for (let folder = folderOf(file); !folders.has(folder); folder = folderOf(folder)) folders.add(folder);
  return folders;
}

/** Whether a path is a target or lies in it. */
export const liesIn = (target: string, file: string): boolean =>
  target === '' || file === target || file.startsWith(`${target}/`);
