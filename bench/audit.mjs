// Times `remedy audit`, first and again. Usage: node bench/audit.mjs [DOCUMENTS | REPOSITORY]...
// A number generates that many documents. With REMARK set to a folder in which remark-cli and remark-validate-links
// are installed, it times those on the same files.

import fs from 'node:fs';
import path from 'node:path';
import { isTestData } from '../src/platform/files/snapshot.ts';
import { BIN, inBench, RUNS, seeded } from './support.mjs';

const SECTIONS = 10;
const WORDS = 'the a plan fix gate check file link when with from runs reads writes holds every first other'.split(' ');

const random = seeded();
const words = (count) => Array.from({ length: count }, () => WORDS[random(WORDS.length)]).join(' ');
const nameOf = (n) => `part${n % 20}/page${n}.md`;

function page(documents) {
  const link = () => `[${words(2)}](../${nameOf(random(documents))}#section-${random(SECTIONS)})`;
  const section = (_, n) =>
    `## Section ${n}\n\n${words(40)} ${link()} and \`name${random(999)}\`.\n${words(40)}.\n\n` +
    `- **${words(2)}** ${words(12)}\n- ${words(12)}\n\n\`\`\`js\ncall${random(999)}(${n});\n\`\`\`\n`;
  return Array.from({ length: SECTIONS }, section).join('\n');
}

/** A repository in which one page in a hundred has moved, and as many have had a heading renamed. */
function generate(bench, root, documents) {
  const git = (...args) => bench.git(root, ...args);
  const fileOf = (n) => path.join(root, 'docs', nameOf(n));
  for (let n = 0; n < documents; n++) {
    fs.mkdirSync(path.dirname(fileOf(n)), { recursive: true });
    fs.writeFileSync(fileOf(n), page(documents));
  }
  bench.commit(root);
  git('remote', 'add', 'origin', 'https://github.com/example/example');
  for (let n = 0; n + 1 < documents; n += 100) {
    fs.renameSync(fileOf(n), fileOf(n).replace('.md', '-moved.md'));
    fs.writeFileSync(fileOf(n + 1), fs.readFileSync(fileOf(n + 1), 'utf8').replace('## Section 3', '## Third'));
  }
  git('add', '-A');
  git('commit', '-qm', 'Rename');
}

function measure(bench, root) {
  const timed = (...args) => bench.time(root, [process.execPath, ...args], [0, 1]);
  const audit = (isFirst) => {
    if (isFirst) fs.rmSync(bench.home, { recursive: true, force: true });
    return timed(BIN, 'audit');
  };
  const [first, again] = [true, false].map(
    (isFirst) => Array.from({ length: RUNS }, () => audit(isFirst)).sort((a, b) => a.seconds - b.seconds)[RUNS >> 1],
  );
  const checked = /^Checked (.*? documents?)/m.exec(first.stderr)?.[1];
  if (!checked) throw new Error(first.stderr);
  const fixes = first.stdout.match(/ -> /g)?.length ?? 0;
  const row = { checked, fixes, first: first.seconds.toFixed(2), again: again.seconds.toFixed(2) };
  if (!process.env.REMARK) return row;

  const listed = bench.git(root, 'ls-files', '-z', '*.md').split('\0');
  const files = listed.filter((file) => file && !isTestData(file));
  const installed = (file) => path.resolve(process.env.REMARK, 'node_modules', file);
  const flags = ['--no-config', '--no-ignore', '--no-stdout', '--use', installed('remark-validate-links/index.js')];
  const { seconds, stderr } = timed(installed('remark-cli/cli.js'), ...flags, ...files);
  if (!stderr.includes('remark-validate-links')) throw new Error(`remark reported no link: ${stderr.slice(-500)}`);
  return { ...row, remark: seconds.toFixed(2), ratio: (seconds / first.seconds).toFixed(1) };
}

for (const input of process.argv.length > 2 ? process.argv.slice(2) : ['300', '1200', '4800']) {
  await inBench((bench) => {
    const isCount = /^\d+$/.test(input);
    const root = isCount ? bench.path('repo') : input;
    if (isCount) generate(bench, root, Number(input));
    console.log(JSON.stringify({ input, ...measure(bench, root) }));
  });
}
