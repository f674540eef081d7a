// Runs the benchmarks that are named, or else those of the main job. docs/benchmarks.md lists them all.
import { spawnSync } from 'node:child_process';
import path from 'node:path';

const named = process.argv.slice(2);
for (const name of named.length ? named : ['apply', 'lodash', 'latency', 'scan', 'growth']) {
  console.log(`\n${name}`);
  const { status } = spawnSync(process.execPath, [path.join(import.meta.dirname, `${name}.mjs`)], { stdio: 'inherit' });
  if (status !== 0) process.exitCode = 1;
}
