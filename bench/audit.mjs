// Times `remedy audit` on generated documents, first and again. Usage: node bench/audit.mjs [DOCUMENTS...]
// With REMARK set to a command that runs remark-validate-links on the current folder, it times that too.
import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

const BIN = path.resolve(import.meta.dirname, '../dist/src/cli/main.js');
const SECTIONS = 10;
const WORDS = 'the a plan fix gate check file link when with from runs reads writes holds every first other'.split(' ');

let seed = 1;
const random = (below) => {
  seed = (seed * 48_271) % 2_147_483_647;
  return seed % below;
};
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
function generate(root, documents) {
  const git = (...args) =>
    execFileSync('git', ['-c', 'user.name=Bench', '-c', 'user.email=bench@example.invalid', ...args], { cwd: root });
  const fileOf = (n) => path.join(root, 'docs', nameOf(n));
  for (let n = 0; n < documents; n++) {
    fs.mkdirSync(path.dirname(fileOf(n)), { recursive: true });
    fs.writeFileSync(fileOf(n), page(documents));
  }
  git('init', '-q');
  git('remote', 'add', 'origin', 'https://github.com/example/example');
  git('add', '-A');
  git('commit', '-qm', 'Write');
  for (let n = 0; n + 1 < documents; n += 100) {
    fs.renameSync(fileOf(n), fileOf(n).replace('.md', '-moved.md'));
    fs.writeFileSync(fileOf(n + 1), fs.readFileSync(fileOf(n + 1), 'utf8').replace('## Section 3', '## Third'));
  }
  git('add', '-A');
  git('commit', '-qm', 'Rename');
}

/** The shell's `times` also counts the processes that the command starts. */
function timed(command, root, env) {
  const started = performance.now();
  const options = { cwd: root, env: { ...process.env, ...env }, encoding: 'utf8' };
  const { stdout } = spawnSync('sh', ['-c', `${command} >../output 2>&1; times`], options);
  const children = stdout.trim().split('\n').at(-1);
  const cpu = [...children.matchAll(/(\d+)m([\d.]+)s/g)].reduce((sum, [, m, s]) => sum + 60 * m + Number(s), 0);
  return `${((performance.now() - started) / 1000).toFixed(2)} s (${cpu.toFixed(2)} s CPU)`;
}

const sizes = process.argv.slice(2).map(Number);
for (const documents of sizes.length ? sizes : [300, 1200, 4800]) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'remedy-bench-'));
  const root = path.join(folder, 'repo');
  generate(root, documents);
  const audit = () => timed(`"${process.execPath}" "${BIN}" audit`, root, { REMEDY_HOME: path.join(folder, 'home') });
  const row = { documents, first: audit(), again: audit() };
  row.fixes = fs.readFileSync(path.join(folder, 'output'), 'utf8').match(/ -> /g)?.length ?? 0;
  if (process.env.REMARK) row.remark = timed(process.env.REMARK, root);
  console.log(JSON.stringify(row));
  fs.rmSync(folder, { recursive: true });
}
