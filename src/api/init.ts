import fs from 'node:fs';
import path from 'node:path';
import type { Config } from '../contracts/config.js';
import { codeOf, InputError } from '../contracts/errors.js';
import type { DetectedTools } from '../contracts/request.js';
import { detectTools, type ProjectTools } from '../detection/project-tools.js';
import { CONFIG_FILE } from '../workspace/root.js';
import type { Project } from './project.js';

const ROLES = { scanners: 'Scanner', fixers: 'Fixer', gates: 'Gate' } as const;
const SCHEMA = './node_modules/remedy-engine/dist/schemas/config.json';
const KINDS = Object.keys(ROLES) as (keyof typeof ROLES)[];

const hasLinter = ({ scanners, fixers }: ProjectTools): boolean => scanners.length + fixers.length > 0;

function announce({ notify }: Project, tools: ProjectTools): void {
  for (const kind of KINDS) for (const command of tools[kind]) notify(`${ROLES[kind]}: ${command}`);
  for (const program of tools.missing) notify(`Skipped: ${program} is configured but not installed`);
}

/** For a run that names nothing to read: the tools of the nearest folder up to the root that has a linter. */
export function toolsForBareRun(project: Project, { gates }: Config): DetectedTools {
  const { root, env } = project;
  const missing: string[] = [];
  for (let folder = project.directory; ; folder = path.dirname(folder)) {
    const found = detectTools(folder, root, env);
    if (hasLinter(found)) {
      const tools = { ...found, gates: gates ? [] : found.gates };
      if (folder !== project.directory) project.notify(`Using the tools of ${folder}`);
      announce(project, tools);
      if (!gates && !tools.gates.length) project.notify('No test script was found; name one with --gate');
      return {
        directory: path.relative(root, folder),
        scanners: tools.scanners,
        fixers: tools.fixers,
        gates: tools.gates,
      };
    }
    missing.push(...found.missing);
    if (folder === root) break;
  }
  const hint = missing.length ? ` (configured but not installed: ${missing.join(', ')})` : '';
  throw new InputError(
    `Found no linter to run${hint}. Name a report file, a command with --scan or --fixer, or --docs.`,
  );
}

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
