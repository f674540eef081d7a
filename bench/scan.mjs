// Remedy's own time in `run --scan`, as a share of the scanner's. Each run makes its scratch copy from nothing.
// Usage: node bench/scan.mjs [FOLDER COMMAND]. Without them it scans lodash's modules with ESLint.
import { lodashProject } from './lodash-project.mjs';
import { inBench, RUNS, seconds } from './support.mjs';

await inBench((bench) => {
  const [root = lodashProject(bench), command = 'npx eslint -f json src'] = process.argv.slice(2);
  const rows = Array.from({ length: RUNS }, () => {
    bench.restartEngine();
    const run = bench.remedy(root, 'run', '--scan', command, '--json');
    const { campaign, outcomes } = JSON.parse(run.stdout);
    const events = JSON.parse(bench.remedy(root, 'history', campaign, '--json').stdout);
    const scans = events.filter(({ type }) => type === 'scanned');
    const scanner = scans.reduce((sum, { data }) => sum + data.milliseconds / 1000, 0);
    const own = run.seconds - scanner;
    const share = `${Math.round((100 * own) / scanner)}%`;
    return { fixes: outcomes.ready, scans: scans.length, scanner: seconds(scanner), own: seconds(own), share };
  });
  console.table(rows);
});
