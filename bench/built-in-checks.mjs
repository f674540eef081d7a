// Times the built-in checks on generated plans, with one bad fix in a thousand files.
// Usage: node bench/built-in-checks.mjs [files]

import { builtInVetoes } from '../src/findings/checks/built-in.ts';
import { seeded } from './support.mjs';

const FILES = Number(process.argv[2] ?? 5000);
const FIXES_IN_A_FILE = 20;

const random = seeded();
const word = () => `w${random(2 ** 31).toString(36)}`;

const blocks = (make, separator = '') => Array.from({ length: FIXES_IN_A_FILE }, make).join(separator);
const LANGUAGES = {
  js: () =>
    blocks(() => `export function ${word()}(a, b) {\n  if (a > b) return ${word()}(a, "OLD");\n  return [a, b];\n}\n`),
  py: () =>
    blocks(() => `def ${word()}(a, b):\n    if a > b:\n        return ${word()}(a, "OLD")\n    return [a, b]\n`),
  json: () => `{\n${blocks(() => `  "${word()}": { "${word()}": ["OLD", 1, true], "${word()}": null }`, ',\n')}\n}\n`,
  yaml: () => blocks(() => `${word()}:\n  ${word()}: "OLD"\n  ${word()}:\n    - ${word()}\n    - 2\n`),
  toml: () => blocks(() => `[${word()}]\n${word()} = "OLD"\n${word()} = [1, 2, 3]\n`),
};

const rows = [];
for (const [extension, generate] of Object.entries(LANGUAGES)) {
  const plan = { files: new Map(), fixes: [] };
  let bytes = 0;
  for (let index = 0; index < FILES; index++) {
    const [path, text] = [`f${index}.${extension}`, generate()];
    plan.files.set(path, { bytes: Buffer.from(text), mode: 0o644 });
    bytes += text.length;
    for (const { index: start } of text.matchAll(/OLD/g)) {
      const n = plan.fixes.length;
      plan.fixes.push({
        n,
        edits: [{ path, start, end: start + 3, text: n % (1000 * FIXES_IN_A_FILE) ? 'new' : '"' }],
      });
    }
  }
  const started = performance.now();
  const { vetoes } = await builtInVetoes(plan, new Set(plan.fixes.keys()), 'delta');
  const milliseconds = Math.round(performance.now() - started);
  rows.push({
    extension,
    fixes: plan.fixes.length,
    megabytes: +(bytes / 1e6).toFixed(1),
    vetoed: vetoes.length,
    milliseconds,
  });
}
console.table(rows);
