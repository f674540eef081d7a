// `run` and `approve` of 100,000 fixes, beside clang-apply-replacements making the same edits.
import fs from 'node:fs';
import which from 'which';
import { clangTidyReport, eslintReport, expectFixed, generate, write } from './edits.mjs';
import { inBench, median, RUNS, seconds } from './support.mjs';

const PEER = which.sync(process.env.PEER ?? 'clang-apply-replacements-19');

await inBench(async (bench) => {
  const root = bench.path('repo');
  const files = generate(root, 5000, 20);
  write(files);
  bench.commit(root);
  fs.mkdirSync(bench.path('exported'));
  const [json, yaml] = [bench.path('eslint.json'), bench.path('exported/fixes.yaml')];
  fs.writeFileSync(json, eslintReport(files));
  fs.writeFileSync(yaml, clangTidyReport(files));

  const trial = async (apply) => {
    bench.reset(root, [json, yaml]);
    const result = await apply();
    expectFixed(files);
    return result;
  };
  const peer = () => {
    const { seconds, stderr } = bench.time(root, ['/usr/bin/time', '-f', '%M', PEER, bench.path('exported')]);
    return { seconds, megabytes: Number(stderr.trim().split('\n').at(-1)) / 1024 };
  };
  const remedy = async (report) => {
    bench.restartEngine();
    return { ...bench.land(root, report), megabytes: await bench.enginePeakMegabytes() };
  };
  const rounds = [];
  while (rounds.length < RUNS)
    rounds.push({
      peer: await trial(peer),
      json: await trial(() => remedy(json)),
      yaml: await trial(() => remedy(yaml)),
    });

  const peerSeconds = median(rounds.map(({ peer }) => peer.seconds));
  const row = (who, secondsOf) => {
    const taken = median(rounds.map((round) => secondsOf(round[who])));
    const peak = median(rounds.map((round) => round[who].megabytes));
    return { time: seconds(taken), ratio: (taken / peerSeconds).toFixed(2), 'peak MiB': Math.round(peak) };
  };
  console.table({
    'clang-apply-replacements': row('peer', (each) => each.seconds),
    approve: row('json', (each) => each.approve),
    'run and approve, from ESLint JSON': row('json', (each) => each.run + each.approve),
    "run and approve, from the peer's YAML": row('yaml', (each) => each.run + each.approve),
  });
});
