// How `run` and `approve` grow: ten times the files, and ten times the fixes in one file.
import fs from 'node:fs';
import { eslintReport, expectFixed, generate, write } from './edits.mjs';
import { inBench, seconds } from './support.mjs';

const measure = (fileCount, editsInEach) =>
  inBench(async (bench) => {
    const root = bench.path('repo');
    const files = generate(root, fileCount, editsInEach);
    write(files);
    bench.commit(root);
    fs.writeFileSync(bench.path('eslint.json'), eslintReport(files));
    bench.time(root, ['sync']);
    bench.restartEngine();
    const { run, approve } = bench.land(root, bench.path('eslint.json'));
    expectFixed(files);
    return { taken: run + approve, megabytes: await bench.enginePeakMegabytes() };
  });

async function row(tenth, whole) {
  const [small, large] = [await measure(...tenth), await measure(...whole)];
  const ratio = (large.taken / small.taken).toFixed(1);
  return { 'a tenth': seconds(small.taken), all: seconds(large.taken), ratio, 'peak MiB': Math.round(large.megabytes) };
}

console.table({
  '50,000 fixes in one file': await row([1, 5000], [1, 50_000]),
  '1,000,000 fixes in 50,000 files': await row([5000, 20], [50_000, 20]),
});
