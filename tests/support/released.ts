// A released version of Remedy, built from this repository's history, for the tests of an upgrade.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { CACHE_FOLDER } from '../../src/platform/settings/home.ts';
import { CHECKOUT } from './installed.ts';

/** The path of that commit's command. It is built once, in the user's cache folder. */
export function releasedCommand(commit) {
  const folder = path.join(CACHE_FOLDER, `release-${commit}`);
  if (!fs.existsSync(folder)) {
    fs.mkdirSync(CACHE_FOLDER, { recursive: true });
    const draft = fs.mkdtempSync(`${folder}-`);
    const archive = execFileSync('git', ['archive', commit], { cwd: CHECKOUT, maxBuffer: 2 ** 28 });
    execFileSync('tar', ['-x'], { cwd: draft, input: archive });
    execFileSync(process.execPath, ['scripts/prepare.mjs'], { cwd: draft, stdio: 'pipe' });
    fs.renameSync(draft, folder);
  }
  return path.join(folder, JSON.parse(fs.readFileSync(path.join(folder, 'package.json'), 'utf8')).bin.remedy);
}
