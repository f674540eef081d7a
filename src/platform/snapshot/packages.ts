import { folderOf } from '../../core/index.ts';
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

const FOREIGN = /(^|\/)(node_modules|vendor|third[_-]party|(__)?fixtures?(__)?|__snapshots__|testdata)\//;
const TESTS = /(^|\/)(tests?|__tests__)\//;

/** Whether a file is someone else's, or a test's. A README among tests is still documentation. */
export function isTestData(file: string): boolean {
  return FOREIGN.test(file) || (TESTS.test(file) && !/^docs?\/|\/readme\.\w+$/i.test(file));
}

/** The parts of a package.json that Remedy reads. What has the wrong type is left out. */
export interface Manifest {
  name?: string;
  version?: string;
  scripts: Record<string, string>;
  /** Of every kind. */
  dependencies: Record<string, string>;
}

const stringsOf = (value: unknown): Record<string, string> =>
  Object.fromEntries(Object.entries(value ?? {}).filter(([, each]) => typeof each === 'string'));

/** Undefined for text that is not JSON. */
export function readManifest(text: string): Manifest | undefined {
  try {
    const manifest = JSON.parse(text);
    const { name, version } = stringsOf(manifest);
    const dependencies = { ...manifest.peerDependencies, ...manifest.devDependencies, ...manifest.dependencies };
    return { name, version, scripts: stringsOf(manifest.scripts), dependencies: stringsOf(dependencies) };
  } catch {
    return undefined;
  }
}
