// Times `sdd check`, `sdd fix` and `verify --absent` on spec-driven trees of growing size, beside a bare Node.
// Usage: node bench/spec-driven.mjs [tickets...]
import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

const SIZES = process.argv.length > 2 ? process.argv.slice(2).map(Number) : [100, 1000];
const BIN = path.resolve(import.meta.dirname, '../dist/src/cli/main.js');
const folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'remedy-bench-')));
const env = { ...process.env, REMEDY_HOME: path.join(folder, 'home') };

const ticket = (n) => `# Task: TSK-${n} — Part ${n}\n\n## 1. Meta\n\n- **Task-ID:** TSK-${n}\n- **Status:** [x] DONE
- **Dependencies:** ${n > 1 ? `TSK-${n >> 1}` : 'None'}\n\n## 7. Execution Log\n\n### Round 1 — 2026-01-05, initial\n
${'- [x] `2026-01-05T10:00:00Z` decision: the part keeps its own state\n'.repeat(150)}`;

/** Each ticket owns four files. One ticket in ten has no row, and one in ten has a review comment. */
function makeTree(size) {
  const numbers = Array.from({ length: size }, (_, index) => index + 1);
  const rows = numbers.filter((n) => n % 10).map((n) => `| [TSK-${n}](part.task-${n}.md) | \`[x]\` DONE |\n`);
  const source = (n) => `// @file: part\n// @consumers: N/A\n// @tasks: TSK-${n}\n${'count += 1;\n'.repeat(200)}`;
  const comments = numbers.filter((n) => n % 10 === 5).map((n) => `- src/part${n}/a.ts:4 counts twice\n`);
  const files = [
    ['comments.md', comments.join('')],
    ['tasks/README.md', `| Scope | Tasks | Done |\n|-|-|-|\n| app | ${size} | ${size}/${size} |\n`],
    ['tasks/app/README.md', `| Task-ID | Status |\n|-|-|\n${rows.join('')}`],
    ...numbers.map((n) => [`tasks/app/part.task-${n}.md`, ticket(n)]),
    ...numbers.flatMap((n) => [...'abcd'].map((name) => [`src/part${n}/${name}.ts`, source(n)])),
  ];
  const root = path.join(folder, String(size));
  for (const [file, text] of files) {
    fs.mkdirSync(path.dirname(path.join(root, file)), { recursive: true });
    fs.writeFileSync(path.join(root, file), text);
  }
  const commit = 'git -c user.name=b -c user.email=b@example.invalid -c gc.auto=0 commit -qm Start';
  execFileSync('sh', ['-c', `git init -q && git add . && ${commit}`], { cwd: root });
  return root;
}

function medianMs(cwd, expected, ...args) {
  const times = Array.from({ length: 3 }, () => {
    const started = performance.now();
    const { status, stderr } = spawnSync(process.execPath, args, { cwd, env, maxBuffer: 2 ** 30 });
    if (status !== expected) throw new Error(`${args.join(' ')} exited ${status}: ${stderr}`);
    return Math.round(performance.now() - started);
  });
  return times.sort((a, b) => a - b)[1];
}

try {
  const rows = SIZES.map((tickets) => {
    const root = makeTree(tickets);
    return {
      tickets,
      'node -e 0': medianMs(root, 0, '-e', '0'),
      'sdd check': medianMs(root, 1, BIN, 'sdd', 'check'),
      'sdd fix': medianMs(root, 3, BIN, 'sdd', 'fix', 'comments.md'),
      'verify --absent': medianMs(root, 0, BIN, 'verify', '--absent', 'total'),
    };
  });
  console.table(rows);
} finally {
  spawnSync(process.execPath, [BIN, 'stop'], { env });
  fs.rmSync(folder, { recursive: true, force: true });
}
