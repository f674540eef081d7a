import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { parseMarkdown } from '../../src/platform/parsers/markdown/parse.ts';
import { temporaryFolder } from './repo.ts';

export const CHECKOUT = path.resolve(import.meta.dirname, '../..');

/**
 * A folder with the packed package in its node_modules. No registry is asked: each dependency that the package declares
 * is linked from this checkout, so one that it does not declare is missing.
 */
export function installPacked() {
  const folder = temporaryFolder();
  const modules = path.join(folder, 'node_modules');
  const installed = path.join(modules, 'remedy-engine');
  const link = (target, name) => {
    fs.mkdirSync(path.dirname(path.join(modules, name)), { recursive: true });
    fs.symlinkSync(target, path.join(modules, name));
  };
  execFileSync('npm', ['pack', '--ignore-scripts', '--silent', '--pack-destination', folder], { cwd: CHECKOUT });
  const [archive] = fs.readdirSync(folder);
  fs.mkdirSync(installed, { recursive: true });
  execFileSync('tar', ['-xzf', path.join(folder, archive), '-C', installed, '--strip-components=1']);
  const { dependencies, bin } = JSON.parse(fs.readFileSync(path.join(installed, 'package.json'), 'utf8'));
  for (const name of [...Object.keys(dependencies), '@types/node'])
    link(path.join(CHECKOUT, 'node_modules', name), name);
  link(path.join(installed, bin.remedy), '.bin/remedy');
  return folder;
}

/** The code blocks of one language on a page of the manual. */
export function blocksOf(page, language) {
  const { children } = parseMarkdown(fs.readFileSync(path.join(CHECKOUT, 'docs', page), 'utf8'));
  return children.filter(({ lang }) => lang === language).map(({ value }) => `${value}\n`);
}
