import fs from 'node:fs';
import path from 'node:path';
import { Command } from 'commander';
import { expect, test } from 'vitest';
import { declareCommands } from '../../src/app/cli/commands.ts';
import { ConfigSchema } from '../../src/core/model/config.ts';
import { CHECKOUT } from '../support/installed.ts';

const read = (...files) => files.map((file) => fs.readFileSync(path.join(CHECKOUT, file), 'utf8')).join('\n');
const namesIn = (folder, options) => fs.readdirSync(path.join(CHECKOUT, folder), options);

/** The names that no inline code of these pages holds as whole words. */
function missingFrom(pages, names) {
  const quoted = read(...pages).match(/`[^`\n]+`/g);
  const code = quoted.join('').replaceAll('`', ' ');
  return names.filter((name) => !code.includes(` ${name} `));
}

const descendants = ({ commands }) => commands.flatMap((command) => [command, ...descendants(command)]);

test('the reference names every command, flag, setting and variable', () => {
  const program = new Command('');
  declareCommands(program);
  const commands = descendants(program);
  const names = commands.map((command) => `${command.parent.name()} ${command.name()}`.trim());
  const flags = commands.flatMap(({ options }) => options.map(({ long }) => long));
  const source = read(...namesIn('src', { recursive: true }).flatMap((f) => (f.endsWith('.ts') ? `src/${f}` : [])));

  expect(missingFrom(['docs/commands.md'], names)).toEqual([]);
  expect(missingFrom(['docs/commands.md', 'docs/settings.md', 'docs/spec-driven.md'], flags)).toEqual([]);
  expect(missingFrom(['docs/settings.md'], Object.keys(ConfigSchema.shape))).toEqual([]);
  expect(missingFrom(['docs/settings.md'], source.match(/(?<=env\.)REMEDY_\w+/g))).toEqual([]);
});

test('the README links every page', () => {
  expect(namesIn('docs').filter((page) => !read('README.md').includes(`(docs/${page})`))).toEqual([]);
});
