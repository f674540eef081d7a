// Everything that `npm start` and `npm test` need on a fresh clone: dependencies, the build and the Temporal server.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';

process.chdir(path.resolve(import.meta.dirname, '..'));

function isInstalled() {
  const read = (file) => (fs.existsSync(file) ? JSON.parse(fs.readFileSync(file, 'utf8')).packages : {});
  const installed = read('node_modules/.package-lock.json');
  return Object.entries(read('package-lock.json')).every(
    ([name, { version, optional }]) => !name || optional || installed[name]?.version === version,
  );
}

if (!isInstalled()) {
  execFileSync('npm', ['ci', '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund'], {
    stdio: ['ignore', 2, 2],
  });
}
await import('./build.mjs');
const { ensureServerBinary } = await import('../dist/src/runtime/server-binary.js');
await ensureServerBinary(process.env, console.error);
