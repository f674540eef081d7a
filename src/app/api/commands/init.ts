import fs from 'node:fs';
import path from 'node:path';
import { codeOf, InputError } from '../../../core/errors.ts';
import type { Config } from '../../../core/model/config.ts';
import { announce, hasLinter, KINDS } from '../../../findings/detection/bare-run.ts';
import { detectTools } from '../../../findings/detection/project-tools.ts';
import { CONFIG_FILE } from '../../../platform/files/root.ts';
import type { Project } from '../project.ts';

const SCHEMA = './node_modules/remedy-engine/dist/schemas/config.json';

export interface Initialised {
  file: string;
  config: Config;
}

/** Writes remedy.config.json from the linters and the test script of the repository's root. It never replaces one. */
export function init(project: Project): Initialised {
  const { root, env } = project;
  const file = path.join(root, CONFIG_FILE);
  const tools = detectTools(root, root, env);
  const config: Config = fs.existsSync(path.join(root, SCHEMA)) ? { $schema: SCHEMA } : {};
  for (const kind of KINDS) if (tools[kind].length) config[kind] = tools[kind];
  try {
    fs.writeFileSync(file, `${JSON.stringify(config, null, 2)}\n`, { flag: 'wx' });
  } catch (error) {
    throw codeOf(error) === 'EEXIST' ? new InputError(`${file} exists already`) : error;
  }
  announce(project, tools);
  if (!hasLinter(tools)) project.notify('Found no linter: add one under "scanners" or "fixers"');
  return { file, config };
}
