// Reading commands with 100,000 findings stored, and one fix from a cold start, beside `node -e 0`.
import fs from 'node:fs';
import path from 'node:path';
import { eslintReport, expectFixed, generate, write } from './edits.mjs';
import { inBench, median, RUNS, seconds } from './support.mjs';

const QUICK_RUNS = 15;

await inBench((bench) => {
  const prepare = (name, fileCount, editsInEach) => {
    const [root, report] = [bench.path(name), bench.path(`${name}.json`)];
    const files = generate(root, fileCount, editsInEach);
    write(files);
    bench.commit(root);
    fs.writeFileSync(report, eslintReport(files));
    return { root, report, files };
  };
  const row = (runs, work) => {
    const node = () => bench.time(bench.folder, [process.execPath, '-e', '0']).seconds;
    const pairs = Array.from({ length: runs }, () => [work(), median([node(), node(), node()])]);
    const [taken, floor] = [0, 1].map((side) => median(pairs.map((pair) => pair[side])));
    return { time: seconds(taken), 'times node -e 0': (taken / floor).toFixed(1) };
  };

  const one = prepare('one', 1, 1);
  const oneFix = (before) => () => {
    bench.reset(one.root, [one.report]);
    before();
    const { run, approve } = bench.land(one.root, one.report);
    expectFixed(one.files);
    return run + approve;
  };
  const noHome = () => {
    bench.remedy(one.root, 'stop');
    fs.rmSync(bench.home, { recursive: true, force: true });
  };
  const rows = {
    'one fix, with no engine and no home': row(RUNS, oneFix(noHome)),
    'one fix, with the engine running': row(
      RUNS,
      oneFix(() => {}),
    ),
  };

  const { root, report, files } = prepare('many', 5000, 20);
  bench.remedy(root, 'run', report);
  bench.remedy(root, 'stop');
  const filter = ['--path', path.relative(root, files[4321].path)];
  const [{ findingId }] = JSON.parse(bench.remedy(root, 'list', ...filter, '--json').stdout);
  for (const args of [['--help'], ['status'], ['list', ...filter], ['show', findingId]])
    rows[args[0]] = row(QUICK_RUNS, () => bench.remedy(root, ...args).seconds);
  console.table(rows);
});
