import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { stopEngine } from '../../src/engine/launcher.ts';

/** One folder for the whole run. Its `home` serves every test that does not stop or kill the engine. */
export default function setup({ provide }) {
  const folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'remedy-test-')));
  const home = path.join(folder, 'home');
  fs.mkdirSync(home);
  provide('folder', folder);
  return async () => {
    await stopEngine(home);
    const target = process.env.RECORD_HISTORIES;
    if (target) await (await import('./record-histories.ts')).recordHistories(folder, target);
    fs.rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  };
}
