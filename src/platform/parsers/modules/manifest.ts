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
