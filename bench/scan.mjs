// Remedy's own time in `run --scan`, as a share of the scanner's.
// Usage: node bench/scan.mjs [FOLDER COMMAND]. Without them it generates a project for the tests' toy linter.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { Project, run, stop } from '../dist/src/index.js';

const FILES = 1000;
const RULES = [
  { rule: 'no-var', find: 'var', fix: 'let' },
  { rule: 'const', find: 'let', fix: 'const' },
  { rule: 'wrap', find: 'call\\((.*?)\\)', fix: 'CALL[$1]' },
  { rule: 'quotes', find: "'(\\w*)'", fix: '"$1"' },
];

function generate(root) {
  let seed = 1;
  const below = (limit) => {
    seed = (seed * 48271) % 2147483647;
    return seed % limit;
  };
  const line = () => [`var v${below(999)} = 1`, `call('s${below(999)}')`, `plain ${below(999)}`][below(3)];
  fs.mkdirSync(`${root}/src`, { recursive: true });
  fs.writeFileSync(`${root}/rules.json`, JSON.stringify(RULES));
  for (let file = 0; file < FILES; file++)
    fs.writeFileSync(`${root}/src/${file}.txt`, Array.from({ length: 5 + below(20) }, line).join('\n'));
  return [root, `node '${path.resolve(import.meta.dirname, '../tests/support/toy-linter.mjs')}'`];
}

const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'remedy-bench-'));
const [directory, command] = process.argv.length > 3 ? process.argv.slice(2) : generate(`${folder}/project`);
const scans = [];
const project = new Project({
  directory,
  env: { ...process.env, REMEDY_HOME: `${folder}/home` },
  onProgress: ({ type, data }) => type === 'scanned' && scans.push(data.milliseconds),
});
try {
  await run(project, { reports: [{ name: 'a report that starts the engine', content: '[]' }] });
  const started = performance.now();
  const { outcomes } = await run(project, { scanners: [command] });
  const scanner = scans.reduce((sum, milliseconds) => sum + milliseconds, 0);
  const own = performance.now() - started - scanner;
  const share = `${Math.round((100 * own) / scanner)}%`;
  console.table([
    { fixes: outcomes.ready, scans: scans.length, 'scanner ms': scanner, 'own ms': Math.round(own), share },
  ]);
} finally {
  await stop(project);
  project.close();
  fs.rmSync(folder, { recursive: true, force: true });
}
