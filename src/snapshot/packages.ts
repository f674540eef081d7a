import { folderOf } from '../contracts/paths.js';
import { type Manifest, readManifest } from '../modules/manifest.js';
import { isTestData } from './scope.js';
import type { Snapshot } from './snapshot.js';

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
