// `run` and `approve` of ESLint's report on lodash's modules, beside `eslint --fix`.
import { lodashProject } from './lodash-project.mjs';
import { inBench, median, RUNS, seconds } from './support.mjs';

await inBench((bench) => {
  const [root, report] = [lodashProject(bench), bench.path('eslint.json')];
  const eslint = (...args) => bench.time(root, ['node_modules/.bin/eslint', 'src', ...args], [0, 1]);
  eslint('--format', 'json', '--output-file', report);

  bench.restartEngine();
  const rounds = Array.from({ length: RUNS }, () => {
    bench.reset(root, [report]);
    const { run, approve, outcomes } = bench.land(root, report);
    bench.reset(root, []);
    return { remedy: run + approve, peer: eslint('--fix').seconds, outcomes };
  });
  const [remedy, peer] = ['remedy', 'peer'].map((who) => median(rounds.map((round) => round[who])));
  const ratio = (remedy / peer).toFixed(2);
  console.table([
    { fixes: rounds[0].outcomes.applied, 'run and approve': seconds(remedy), 'eslint --fix': seconds(peer), ratio },
  ]);
});
