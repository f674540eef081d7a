import { folderOf } from '../../core/paths.ts';
import { type Manifest, readManifest } from '../parsers/modules/manifest.ts';
import { isTestData } from './scope.ts';
import type { Snapshot } from './snapshot.ts';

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
