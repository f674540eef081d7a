// How rejecting, rescanning and undoing grow with the number of findings. Usage: node bench/decisions.mjs [LINES...]

import fs from 'node:fs';
import path from 'node:path';
import { approve, Project, reject, run, undo } from '../src/index.ts';
import { inBench } from './support.mjs';

const SIZES = process.argv.length > 2 ? process.argv.slice(2).map(Number) : [10_000, 100_000];

/** Each line has two findings. In `twins` all lines are identical, in one file. */
const SHAPES = {
  files: { linesInFile: () => 100, lineOf: (n) => `var a${n} = 'x';\n` },
  twins: { linesInFile: (size) => size, lineOf: () => "var a = 'x';\n" },
};

function lint(files) {
  const results = files.map((filePath) => {
    const source = fs.readFileSync(filePath, 'utf8');
    let offset = 0;
    const messages = source.split('\n').flatMap((text, index) => {
      const start = offset;
      offset += text.length + 1;
      return Array.from(text.matchAll(/var|'x'/g), ({ 0: old, index: at }) => ({
        ruleId: old === 'var' ? 'no-var' : 'quotes',
        severity: 2,
        message: `Unexpected ${old}`,
        ...{ line: index + 1, column: at + 1, endLine: index + 1, endColumn: at + 4 },
        fix: { range: [start + at, start + at + 3], text: old === 'var' ? 'let' : '"x"' },
      }));
    });
    return { filePath, source, messages };
  });
  return { reports: [{ name: 'report', content: JSON.stringify(results) }] };
}

async function measure(bench, shape, size) {
  const root = bench.path('repo');
  bench.git(bench.folder, 'init', '-q', root);
  const { linesInFile, lineOf } = SHAPES[shape];
  // No built-in check parses these, so the times are those of the decisions.
  const files = Array.from({ length: size / linesInFile(size) }, (_, n) => path.join(root, `f${n}.txt`));
  for (const file of files)
    fs.writeFileSync(file, Array.from({ length: linesInFile(size) }, (_, n) => lineOf(n)).join(''));
  const project = new Project({ directory: root, env: bench.env });
  const row = { shape, rejections: size };
  const timed = async (name, work, expected) => {
    const started = performance.now();
    const summary = await work();
    row[name] = `${((performance.now() - started) / 1000).toFixed(1)} s`;
    if (!(summary.outcomes[expected] >= size)) throw new Error(`${name}: ${JSON.stringify(summary)}`);
    return summary;
  };
  try {
    const first = lint(files);
    await timed('run', () => run(project, first), 'ready');
    const rest = await timed(
      'reject',
      () => reject(project, { rules: ['no-var'], reason: 'out-of-scope' }),
      'rejected',
    );
    await timed('approve', () => approve(project, rest.plans[0]), 'applied');
    for (const file of files) fs.writeFileSync(file, `// new\n${fs.readFileSync(file)}`);
    const second = lint(files);
    await timed('rescan', () => run(project, second), 'rejected');
    await timed('undo', () => undo(project, { campaign: rest.campaign }), shape === 'twins' ? 'rejected' : 'undone');
    console.log(JSON.stringify(row));
  } finally {
    project.close();
  }
}

for (const shape of Object.keys(SHAPES))
  for (const size of SIZES) await inBench((bench) => measure(bench, shape, size));
