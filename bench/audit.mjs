// Times `remedy audit`, first and again. Usage: node bench/audit.mjs [DOCUMENTS | REPOSITORY]...
// A number generates that many documents. With REMARK set to a folder in which remark-cli and remark-validate-links
// are installed, it times those on the same files.
import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { isTestData } from '../dist/src/snapshot/scope.js';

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

function timed(args, cwd, env) {
  const started = performance.now();
  const options = { cwd, env: { ...process.env, ...env }, encoding: 'utf8', maxBuffer: 2 ** 30 };
  const { stdout, stderr } = spawnSync(process.execPath, args, options);
  return { seconds: (performance.now() - started) / 1000, stdout, stderr };
}

function measure(root, folder) {
  const audit = (home) => timed([BIN, 'audit'], root, { REMEDY_HOME: path.join(folder, home) });
  const median = (homes) => homes.map(audit).sort((a, b) => a.seconds - b.seconds)[1];
  const [first, again] = [median(['a', 'b', 'c']), median(['a', 'b', 'c'])];
  const checked = /^Checked (.*? documents?)/m.exec(first.stderr)?.[1];
  if (!checked) throw new Error(first.stderr);
  const fixes = first.stdout.match(/ -> /g)?.length ?? 0;
  const row = { checked, fixes, first: first.seconds.toFixed(2), again: again.seconds.toFixed(2) };
  if (!process.env.REMARK) return row;

  const listed = execFileSync('git', ['ls-files', '-z', '*.md'], { cwd: root, encoding: 'utf8' }).split('\0');
  const files = listed.filter((file) => file && !isTestData(file));
  const installed = (file) => path.resolve(process.env.REMARK, 'node_modules', file);
  const flags = ['--no-config', '--no-ignore', '--no-stdout', '--use', installed('remark-validate-links/index.js')];
  const { seconds, stderr } = timed([installed('remark-cli/cli.js'), ...flags, ...files], root);
  if (!stderr.includes('remark-validate-links')) throw new Error(`remark reported no link: ${stderr.slice(-500)}`);
  return { ...row, remark: seconds.toFixed(2), ratio: (seconds / first.seconds).toFixed(1) };
}

for (const input of process.argv.length > 2 ? process.argv.slice(2) : ['300', '1200', '4800']) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'remedy-bench-'));
  const isCount = /^\d+$/.test(input);
  const root = isCount ? path.join(folder, 'repo') : input;
  if (isCount) generate(root, Number(input));
  console.log(JSON.stringify({ input, ...measure(root, folder) }));
  fs.rmSync(folder, { recursive: true });
}
