import path from 'node:path';
import { type Config, type DetectedTools, InputError } from '../../core/index.ts';
import { detectTools, type ProjectTools } from './project-tools.ts';

interface Place {
  root: string;
  directory: string;
  env: NodeJS.ProcessEnv;
  notify(message: string): void;
}

const ROLES = { scanners: 'Scanner', fixers: 'Fixer', gates: 'Gate' } as const;
export const KINDS = Object.keys(ROLES) as (keyof typeof ROLES)[];

export const hasLinter = ({ scanners, fixers }: ProjectTools): boolean => scanners.length + fixers.length > 0;

export function announce({ notify }: Place, tools: ProjectTools): void {
  for (const kind of KINDS) for (const command of tools[kind]) notify(`${ROLES[kind]}: ${command}`);
  for (const program of tools.missing) notify(`Skipped: ${program} is configured but not installed`);
}

/** The tools of the nearest folder up to the root that has a linter; none if the options name something to read. */
export function toolsForBareRun(place: Place, { scanners, fixers, docs, gates }: Config): DetectedTools | undefined {
  if (scanners || fixers || docs) return undefined;
  const { root, env } = place;
  const missing: string[] = [];
  for (let folder = place.directory; ; folder = path.dirname(folder)) {
    const found = detectTools(folder, root, env);
    if (hasLinter(found)) {
      const tools = { ...found, gates: gates ? [] : found.gates };
      if (folder !== place.directory) place.notify(`Using the tools of ${folder}`);
      announce(place, tools);
      if (!gates && !tools.gates.length) place.notify('No test script was found; name one with --gate');
      return {
        directory: path.relative(root, folder),
        scanners: found.scanners,
        fixers: found.fixers,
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
