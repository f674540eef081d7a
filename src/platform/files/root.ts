import fs from 'node:fs';
import path from 'node:path';

export const CONFIG_FILE = 'remedy.config.json';

export function nearestWith(name: string, folder: string): string | undefined {
  if (fs.existsSync(path.join(folder, name))) return folder;
  const parent = path.dirname(folder);
  return parent === folder ? undefined : nearestWith(name, parent);
}

/** The git checkout around a folder; without one, the nearest folder with a config file, else the folder itself. */
export function findRoot(directory: string): string {
  return nearestWith('.git', directory) ?? nearestWith(CONFIG_FILE, directory) ?? directory;
}
