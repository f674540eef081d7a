// The verification that ends a campaign, beside that campaign's `run` and `approve` on a running engine.
// Each repository also holds a template, and files that no fix changes.
import fs from 'node:fs';
import { openLedger } from '../src/platform/ledger/ledger.ts';
import { eslintReport, generate, write } from './edits.mjs';
import { inBench, median, RUNS, seconds } from './support.mjs';

const TEMPLATE = 'export function {{name}}() {\n  const result = {{step}}; // one for each part\n}\n';

function measure(bench, fixedFiles, fixesInEach) {
  const [root, report] = [bench.path(`repo${fixedFiles}`), bench.path('report.json')];
  const files = generate(root, 5500, fixesInEach);
  write([...files, { path: `${root}/src/part.js.hbs`, before: TEMPLATE }]);
  fs.writeFileSync(report, eslintReport(files.slice(0, fixedFiles)));
  bench.commit(root);
  const runs = Array.from({ length: RUNS }, () => {
    bench.reset(root, [report]);
    const { run, approve, outcomes } = bench.land(root, report);
    const { campaign } = JSON.parse(bench.remedy(root, 'wait', '--json').stdout);
    const ledger = openLedger(bench.home);
    const { milliseconds } = ledger.events.withKey(`verified ${campaign}`).data;
    ledger.close();
    return { applied: outcomes.applied, campaign: run + approve, verification: milliseconds / 1000 };
  });
  const [campaign, verification] = ['campaign', 'verification'].map((key) => median(runs.map((each) => each[key])));
  return {
    fixes: runs[0].applied,
    'run and approve': seconds(campaign),
    verification: `${Math.round(verification * 1000)} ms`,
    added: `${((100 * verification) / campaign).toFixed(1)}%`,
  };
}

await inBench((bench) => {
  bench.restartEngine();
  console.table([measure(bench, 1, 1), measure(bench, 5000, 20)]);
});
