import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';

/** The environment in which an engine obeys `arm`. */
export const INJECTING = { NODE_OPTIONS: `--import=${pathToFileURL(path.join(import.meta.dirname, 'injector.mjs'))}` };

export const STEPS = [
  'stage',
  'half-written',
  'flush',
  'verify',
  'rename',
  'after-rename',
  'discard',
  'restore',
  'after-restore',
  'ledger',
  'after-ledger',
];

/**
 * At the nth time of `step` the engine throws `code`, saves a file as a person would, kills some processes,
 * or blocks until a file exists. The step `read` comes when a file that ends in `.slow` is opened.
 * A `lasting` fault strikes every time from then on.
 */
export function arm(home, fault) {
  const id = randomUUID();
  const file = path.join(home, 'fault.json');
  fs.writeFileSync(`${file}.new`, JSON.stringify({ id, nth: 1, ...fault }));
  fs.renameSync(`${file}.new`, file);
  return { hasStruck: () => fs.existsSync(`${file}.${id}`), disarm: () => fs.rmSync(file, { force: true }) };
}
