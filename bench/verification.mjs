// Times whole campaigns (`run`, then `approve`, on a running engine), and the verification that ends each.
// The repository also holds a template and a tenth as many files again, which no fix changes.
// Usage: node bench/verification.mjs [files] [fixed files] [fixes in each] [seed]
import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { Ledger } from '../dist/src/ledger/ledger.js';

const [FILES, FIXED, FIXES, seed] = [5000, 5000, 20, 1].map((fallback, at) => Number(process.argv[at + 2] ?? fallback));
const RUNS = 3;
const BIN = path.resolve(import.meta.dirname, '../dist/src/cli/main.js');

let state = seed;
function word() {
  state = (Math.imul(state, 1103515245) + 12345) >>> 0;
  return `w${state.toString(36)}`;
}

const folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'remedy-bench-')));
const [root, home, report] = ['repo', 'home', 'report.json'].map((name) => path.join(folder, name));
const options = { cwd: root, env: { ...process.env, REMEDY_HOME: home }, encoding: 'utf8', maxBuffer: 2 ** 30 };
const git = (...args) =>
  execFileSync('git', ['-c', 'user.name=b', '-c', 'user.email=b@example.invalid', '-c', 'gc.auto=0', ...args], options);
const remedy = (...args) => spawnSync(process.execPath, [BIN, ...args, '--json'], options).stdout;

const results = [];
for (let index = 0; index < FILES * 1.1; index++) {
  const filePath = path.join(root, `src/part${index % 250}/${word()}.js`);
  const block = () => `export function ${word()}(a) {\n  var ${word()} = a + 1;\n}\n`;
  const text = Array.from({ length: index < FIXED ? FIXES : 1 }, block).join('');
  fs.mkdirSync(path.dirname(filePath), { recursive: true });
  fs.writeFileSync(filePath, text);
  const messages = [...text.matchAll(/\bvar /g)].map(({ index: at }, n) => {
    const fix = { range: [at, at + 3], text: 'let' };
    return { ruleId: 'no-var', severity: 2, message: 'Unexpected var.', line: n * 3 + 2, column: 3, fix };
  });
  if (index < FIXED) results.push({ filePath, messages, source: text });
}
fs.writeFileSync(
  path.join(root, 'src/part.js.hbs'),
  'export function {{name}}(a) {\n  const result = a + {{step}}; // the next one\n}\n',
);
git('init', '-q');
git('add', '.');
git('commit', '-qm', 'Start');

try {
  remedy('doctor');
  const rows = [];
  for (let run = 0; run < RUNS; run++) {
    git('checkout', '-q', '.');
    fs.writeFileSync(report, JSON.stringify(results));
    const started = performance.now();
    const { campaign, outcomes } = JSON.parse(remedy('approve', JSON.parse(remedy('run', report)).plans[0]));
    const total = Math.round(performance.now() - started);
    remedy('wait');
    const ledger = new Ledger(home);
    const { milliseconds } = ledger.events.withKey(`verified ${campaign}`).data;
    ledger.close();
    const added = `${((100 * milliseconds) / total).toFixed(1)}%`;
    rows.push({
      files: FILES,
      applied: outcomes.applied,
      'run and approve ms': total,
      'verification ms': milliseconds,
      added,
    });
  }
  console.table(rows);
} finally {
  remedy('stop');
  fs.rmSync(folder, { recursive: true, force: true });
}
