// Runs the main job on a throwaway copy of examples/shop, whose report ESLint 9 wrote in a folder named /ci/shop.
import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

const WAITING = 3;
const command = path.resolve(import.meta.dirname, '../dist/src/app/cli/main.js');
const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'remedy-demo-'));
const shop = path.join(folder, 'shop');
const env = { ...process.env, REMEDY_HOME: path.join(folder, 'home'), TEMPORAL_ADDRESS: undefined };

function remedy(...args) {
  console.log(`\n$ remedy ${args.map((word) => (word.includes(' ') ? `'${word}'` : word)).join(' ')}`);
  return spawnSync(process.execPath, [command, ...args], { cwd: shop, env, stdio: 'inherit' }).status;
}

const quietly = (...args) => execFileSync(process.execPath, [command, ...args], { cwd: shop, env });

// Ctrl-C is for the command that is running. This script goes on to clean up.
process.on('SIGINT', () => {});
fs.cpSync(path.join(import.meta.dirname, 'shop'), shop, { recursive: true });
try {
  let status = remedy('run', 'eslint-report.json', '--source-root', '/ci/shop', '--gate', 'npm test');
  const wasAsked = process.stdin.isTTY && process.stdout.isTTY;
  if (status === WAITING && !wasAsked) {
    const [plan] = JSON.parse(quietly('status', '--json')).plans;
    remedy('diff', plan);
    status = remedy('approve', plan);
  }
  if (status === 0) remedy('list');
  // Whoever was asked may have said no, or picked a part.
  process.exitCode = wasAsked && status !== 2 ? 0 : (status ?? 1);
} finally {
  quietly('stop');
  fs.rmSync(folder, { recursive: true, force: true });
}
