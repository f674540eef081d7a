import { liesIn } from '../../core/paths.ts';
import type { Package } from '../../platform/snapshot/packages.ts';
import type { Snapshot } from '../../platform/snapshot/snapshot.ts';

/** What all the handoffs of one look at a repository share. */
export interface Survey {
  snapshot: Snapshot;
  packages: Package[];
}

export const shownPath = (path: string): string => path || '.';

/** The packages around a path, the nearest first. */
export function packagesAround({ packages }: Survey, path: string): Package[] {
  return packages.filter(({ folder }) => liesIn(folder, path)).sort((a, b) => b.folder.length - a.folder.length);
}
