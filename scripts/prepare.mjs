// Installs the locked dependencies where they are missing, and builds: npm packs a bare clone with this alone.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';

if (Number.parseInt(process.versions.node, 10) < 26) {
  console.error(`Remedy needs Node 26 or later, and this is ${process.version}.`);
  process.exit(1);
}

process.chdir(path.resolve(import.meta.dirname, '..'));

function isInstalled() {
  const read = (file) => (fs.existsSync(file) ? JSON.parse(fs.readFileSync(file, 'utf8')).packages : {});
  const installed = read('node_modules/.package-lock.json');
  return Object.entries(read('package-lock.json')).every(
    ([name, { version, optional }]) => !name || optional || installed[name]?.version === version,
  );
}

if (!isInstalled()) {
  console.error('Installing the dependencies, once');
  // The npm that runs this passes its own flags down, such as --global and --dry-run.
  execFileSync(
    'npm',
    ['ci', '--no-global', '--no-dry-run', '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund'],
    {
      stdio: ['ignore', 2, 2],
    },
  );
}
await import('./build.mjs');
