// Counts the gate runs that a search for culprits takes, and exits 1 if any is over its bound.

import { bisect } from '../src/plans/bisect/bisect.ts';
import { mentionsIn, suspectsAt } from '../src/plans/bisect/suspects.ts';
import { answerAll } from '../src/plans/bisect/trials.ts';
import { seeded } from './support.mjs';

const FIXES_IN_A_FILE = 20;
const SIZES = [
  [10, 200],
  [1000, 100],
  [20_000, 5],
];

const random = seeded();

function pick(count, limit) {
  const picked = new Set();
  while (picked.size < count) picked.add(random(limit));
  return [...picked];
}

const log = (n) => Math.ceil(Math.log2(n));
const fileOf = (n) => `src/f${Math.floor(n / FIXES_IN_A_FILE)}.js`;
const inFile = (size) => Math.min(size, FIXES_IN_A_FILE);

/** One fix on each line of each file. */
function planOf(size) {
  const file = { bytes: Buffer.from('old;\n'.repeat(FIXES_IN_A_FILE)), mode: 0o644 };
  const fixes = Array.from({ length: size }, (_, n) => {
    const start = (n % FIXES_IN_A_FILE) * 'old;\n'.length;
    return { n, edits: [{ path: fileOf(n), start, end: start + 3, text: 'new' }] };
  });
  return { fixes, files: new Map(fixes.map(({ n }) => [fileOf(n), file])) };
}

const silent = () => 'not ok';
const CASES = [
  { name: 'one, silent gate', count: 1, output: silent, bound: (size) => log(size) + 6 },
  { name: 'one, file named', count: 1, output: (n) => `FAIL ${fileOf(n)}`, bound: (size) => log(inFile(size)) + 6 },
  {
    name: 'one, line named',
    count: 1,
    output: (n) => `at f (/repo/${fileOf(n)}:${(n % FIXES_IN_A_FILE) + 1}:1)`,
    bound: (size) => log(inFile(size)) + 6,
  },
  { name: 'five, silent gate', count: 5, output: silent, bound: (size) => 5 * (log(size) + 6) },
  { name: 'five, files named', count: 5, output: (n) => fileOf(n), bound: (size) => 5 * (log(inFile(size)) + 6) },
  { name: 'a pair', count: 2, together: true, output: silent, bound: (size) => 2 * log(size) + 8 },
];

async function runsFor(plan, { count, together, output }) {
  const culprits = pick(count, plan.fixes.length);
  const search = bisect({
    fixes: plan.fixes,
    budget: { runs: 1000 },
    suspectsOf: (printed, selection) => suspectsAt(plan, selection, mentionsIn(printed, plan.files.keys())),
  });
  let runs = 0;
  const { passed } = await answerAll(search, ({ selection }) => {
    runs++;
    const present = culprits.filter((n) => selection.has(n));
    return present.length >= (together ? count : 1) ? output(present[0]) : null;
  });
  const out = plan.fixes.filter(({ n }) => !passed.has(n));
  if (out.length !== (together ? 1 : count) || !out.every(({ n }) => culprits.includes(n)))
    throw new Error(`Wrong verdict for the culprits ${culprits}`);
  return runs;
}

const rows = [];
for (const each of CASES) {
  for (const [size, samples] of SIZES) {
    const plan = planOf(size);
    const runs = [];
    while (runs.length < samples) runs.push(await runsFor(plan, each));
    const [most, bound] = [Math.max(...runs), each.bound(size)];
    const mean = Math.round((10 * runs.reduce((sum, count) => sum + count)) / samples) / 10;
    rows.push({ culprits: each.name, fixes: size, samples, mean, most, bound });
    if (most > bound) process.exitCode = 1;
  }
}
console.table(rows);
