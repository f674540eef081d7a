// Lists the files that a scratch copy needs.
import fs from 'node:fs';
import { gitBytes } from '../git/git.ts';

/** A folder's entries, by path relative to it. */
export interface Listing {
  /** Parents first. */
  folders: string[];
  files: Map<string, fs.Stats>;
  links: string[];
  /** What git ignores, and installed dependencies. Folders are not entered. */
  ignored: string[];
}

export const isInstalled = (name: string): boolean => name === 'node_modules' || name === '__pycache__';
const isVirtualEnvironment = (names: readonly string[]): boolean => names.includes('pyvenv.cfg');

/** Whether a folder with these entries says that it can be made again, as Cargo's `target` does. */
export const isCache = (names: readonly string[]): boolean =>
  names.includes('CACHEDIR.TAG') && !isVirtualEnvironment(names);

function ignoredByGit(root: string): Set<string> {
  if (!fs.existsSync(`${root}/.git`)) return new Set();
  const listed = gitBytes(root, ['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory']);
  return new Set(listed?.toString().split(/\/?\0/));
}

function entriesOf(folder: string): fs.Dirent[] {
  try {
    return fs.readdirSync(folder, { withFileTypes: true });
  } catch {
    // The user's own tools cannot read it either.
    return [];
  }
}

/** The project's own files: tracked, uncommitted and untracked. */
export function listSources(root: string, home: string): Listing {
  const ignored = ignoredByGit(root);
  const listing: Listing = { folders: [], files: new Map(), links: [], ignored: [] };
  const visit = (prefix: string, entries: readonly fs.Dirent[]): void => {
    for (const entry of entries) {
      const name = prefix + entry.name;
      const absolute = `${root}/${name}`;
      if (entry.name === '.git' || absolute === home) continue;
      if (ignored.has(name) || isInstalled(entry.name)) listing.ignored.push(name);
      else if (entry.isSymbolicLink()) listing.links.push(name);
      else if (entry.isDirectory()) enter(name, entriesOf(absolute));
      else {
        const stats = fs.lstatSync(absolute, { throwIfNoEntry: false });
        if (stats?.isFile()) listing.files.set(name, stats);
      }
    }
  };
  const enter = (folder: string, entries: readonly fs.Dirent[]): void => {
    const names = entries.map(({ name }) => name);
    const isOwn = !isCache(names) && !isVirtualEnvironment(names);
    (isOwn ? listing.folders : listing.ignored).push(folder);
    if (isOwn) visit(`${folder}/`, entries);
  };
  visit('', entriesOf(root));
  return listing;
}
