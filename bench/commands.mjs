// Each command of one campaign's life, on a small plan and a large one. There is no peer: it shows the worst gap.
import fs from 'node:fs';
import { eslintReport, generate, write } from './edits.mjs';
import { inBench, seconds } from './support.mjs';

const rows = {};
for (const fileCount of [50, 5000]) {
  await inBench((bench) => {
    const root = bench.path('repo');
    const files = generate(root, fileCount, 20);
    write(files);
    bench.commit(root);
    fs.writeFileSync(bench.path('eslint.json'), eslintReport(files));
    bench.restartEngine();
    const token = () => JSON.parse(bench.remedy(root, 'status', '--json').stdout).plans[0];
    const time = (command, ...args) => {
      rows[command] ??= {};
      rows[command][`${20 * fileCount} fixes`] = seconds(bench.remedy(root, ...command.split(' '), ...args).seconds);
    };

    time('run', bench.path('eslint.json'));
    const first = token();
    for (const command of ['list', 'groups']) time(command);
    for (const command of ['diff', 'export']) time(command, first);
    time('handoff src/part1 --caveats');
    time('reject --rule eqeqeq --path src/part1', '--reason', 'wrong-fix');
    time('approve --rule no-var', token());
    // Revalidation, after a person has edited one file in fifty.
    for (const { path } of files.filter((_, index) => index % 50 === 2))
      fs.writeFileSync(path, `// New\n${fs.readFileSync(path)}`);
    time('wait');
    time('diff --since', first, token());
    time('approve', token());
    for (const command of ['history', 'verify']) time(command);
    time('report -o', bench.path('report.html'));
    for (const command of ['history --export', 'history --verify']) time(command, bench.path('audit.json'));
    time('undo');
  });
}
console.table(rows);
