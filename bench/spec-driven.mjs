// Times `sdd check`, `sdd fix` and `verify --absent` on spec-driven trees of growing size, beside a bare Node.
// Usage: node bench/spec-driven.mjs [tickets...]
import { write } from './edits.mjs';
import { BIN, inBench, median, RUNS, seconds } from './support.mjs';

const SIZES = process.argv.length > 2 ? process.argv.slice(2).map(Number) : [100, 1000];

const ticket = (n) => `# Task: TSK-${n} — Part ${n}\n\n## 1. Meta\n\n- **Task-ID:** TSK-${n}\n- **Status:** [x] DONE
- **Dependencies:** ${n > 1 ? `TSK-${n >> 1}` : 'None'}\n\n## 7. Execution Log\n\n### Round 1 — 2026-01-05, initial\n
${'- [x] `2026-01-05T10:00:00Z` decision: the part keeps its own state\n'.repeat(150)}`;

/** Each ticket owns four files. One ticket in ten has no row, and one in ten has a review comment. */
function makeTree(bench, size) {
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
  const root = bench.path(String(size));
  write(files.map(([file, before]) => ({ path: `${root}/${file}`, before })));
  bench.commit(root);
  return root;
}

await inBench((bench) => {
  bench.restartEngine();
  const rows = SIZES.map((tickets) => {
    const root = makeTree(bench, tickets);
    const time = (status, ...args) =>
      seconds(
        median(Array.from({ length: RUNS }, () => bench.time(root, [process.execPath, ...args], [status]).seconds)),
      );
    return {
      tickets,
      'node -e 0': time(0, '-e', '0'),
      'sdd check': time(1, BIN, 'sdd', 'check'),
      'sdd fix': time(3, BIN, 'sdd', 'fix', 'comments.md'),
      'verify --absent': time(0, BIN, 'verify', '--absent', 'total'),
    };
  });
  console.table(rows);
});
