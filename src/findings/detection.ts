// Finds the linters, formatters and tests that a project has configured.
import fs from 'node:fs';
import path from 'node:path';
import which from 'which';
import { z } from 'zod';
import { type Config, type DetectedTools, decode, InputError, messageOf } from '../core/index.ts';

const ScriptsSchema = z.looseObject({ test: z.string().optional() });
const ManifestSchema = z.looseObject({ scripts: ScriptsSchema.optional(), packageManager: z.string().optional() });
const LOCK_FILES = { 'pnpm-lock.yaml': 'pnpm', 'yarn.lock': 'yarn', 'bun.lock': 'bun', 'bun.lockb': 'bun' };
const PROGRAM_FOLDERS = ['node_modules/.bin', '.venv/bin', 'venv/bin'];

/** The commands that a project's own files ask for. They run in the folder that they were found in. */
export interface ProjectTools {
  scanners: string[];
  fixers: string[];
  gates: string[];
  /** Programs that the project configures and that are not installed. */
  missing: string[];
}

class Folder {
  private readonly path: string;
  private readonly root: string;
  private readonly env: NodeJS.ProcessEnv;
  private readonly names: string[];
  readonly manifest: z.infer<typeof ManifestSchema>;

  constructor(path: string, root: string, env: NodeJS.ProcessEnv) {
    this.path = path;
    this.root = root;
    this.env = env;
    this.names = fs.readdirSync(path);
    try {
      this.manifest = ManifestSchema.parse(JSON.parse(this.text('package.json') || '{}'));
    } catch (error) {
      const cause = error instanceof z.ZodError ? z.prettifyError(error) : messageOf(error);
      throw new InputError(`Cannot read ${path}/package.json: ${cause}`);
    }
  }

  has(pattern: RegExp, subfolder = '.'): boolean {
    const folder = path.join(this.path, subfolder);
    const isFolder = fs.statSync(folder, { throwIfNoEntry: false })?.isDirectory();
    return !!isFolder && fs.readdirSync(folder).some((name) => pattern.test(name));
  }

  text(name: string): string {
    return this.names.includes(name) ? decode(fs.readFileSync(path.join(this.path, name))) : '';
  }

  hasPythonTool(name: string): boolean {
    return new RegExp(`^\\s*\\[tool\\.${name}[.\\]]`, 'm').test(this.text('pyproject.toml'));
  }

  /** How to start a program: the project's own installation comes before the machine's. */
  program(name: string): string | undefined {
    for (let folder = this.path; ; folder = path.dirname(folder)) {
      const own = PROGRAM_FOLDERS.map((bin) => path.join(folder, bin, name)).find((file) => fs.existsSync(file));
      if (own) return path.relative(this.path, own);
      if (folder === this.root) break;
    }
    return which.sync(name, { path: this.env.PATH, nothrow: true }) ? name : undefined;
  }
}

interface Tool {
  kind: Exclude<keyof ProjectTools, 'missing'>;
  program: string;
  /** What must be installed besides. */
  needs?: string;
  arguments: string;
  isUsed(folder: Folder): boolean;
}

const configuredBy =
  (pattern: RegExp, manifestKey = '') =>
  (folder: Folder): boolean =>
    folder.has(pattern) || manifestKey in folder.manifest;

const TOOLS: readonly Tool[] = [
  {
    kind: 'scanners',
    program: 'eslint',
    arguments: '--format json .',
    isUsed: configuredBy(/^(eslint\.config\.[cm]?[jt]s|\.eslintrc(\.\w+)?)$/, 'eslintConfig'),
  },
  {
    kind: 'scanners',
    program: 'ruff',
    // A project's settings may turn fixing on.
    arguments: 'check --no-fix --no-fix-only --output-format json .',
    isUsed: (folder) => folder.has(/^\.?ruff\.toml$/) || folder.hasPythonTool('ruff'),
  },
  {
    kind: 'scanners',
    program: 'markdownlint',
    arguments: '--json {files:*.md}',
    isUsed: configuredBy(/^\.markdownlint(rc|\.(jsonc?|ya?ml))$/),
  },
  {
    kind: 'scanners',
    program: 'shellcheck',
    arguments: '--format json1 {files:*.sh}',
    isUsed: configuredBy(/^\.?shellcheckrc$/),
  },
  {
    kind: 'scanners',
    program: 'stylelint',
    arguments: '--formatter json --compute-edit-info {files:*.{css,scss}}',
    isUsed: configuredBy(/^(\.stylelintrc(\.\w+)?|stylelint\.config\.[cm]?js)$/, 'stylelint'),
  },
  {
    kind: 'scanners',
    program: 'cargo',
    needs: 'cargo-clippy',
    arguments: 'clippy --workspace --all-targets --message-format json',
    isUsed: configuredBy(/^Cargo\.toml$/),
  },
  {
    kind: 'scanners',
    program: 'golangci-lint',
    // By default it reports only the first few of each kind.
    arguments:
      'run --allow-parallel-runners --output.json.path stdout --show-stats=false --uniq-by-line=false --max-issues-per-linter 0 --max-same-issues 0',
    isUsed: configuredBy(/^\.golangci\.(ya?ml|toml|json)$/),
  },
  { kind: 'fixers', program: 'biome', arguments: 'check --write .', isUsed: configuredBy(/^biome\.jsonc?$/) },
  {
    kind: 'fixers',
    program: 'prettier',
    arguments: '--write .',
    isUsed: configuredBy(/^(\.prettierrc(\.\w+)?|prettier\.config\.[cm]?[jt]s)$/, 'prettier'),
  },
  {
    kind: 'gates',
    program: 'pytest',
    arguments: '-q',
    isUsed: (folder) =>
      folder.has(/^(\.?pytest\.(ini|toml)|conftest\.py)$/) ||
      folder.hasPythonTool('pytest') ||
      /^\[(tool:)?pytest\]/m.test(`${folder.text('setup.cfg')}\n${folder.text('tox.ini')}`) ||
      ['.', 'tests', 'test'].some((name) => folder.has(/^test_.*\.py$/, name)),
  },
  { kind: 'gates', program: 'cargo', arguments: 'test', isUsed: configuredBy(/^Cargo\.toml$/) },
  { kind: 'gates', program: 'go', arguments: 'test ./...', isUsed: configuredBy(/^go\.mod$/) },
];

function testScriptOf(folder: Folder): Tool[] {
  const { scripts, packageManager } = folder.manifest;
  // `npm init` writes a script that always fails.
  if (!scripts?.test || scripts.test.includes('no test specified')) return [];
  const locked = Object.entries(LOCK_FILES).find(([name]) => folder.has(new RegExp(`^${name}$`)))?.[1];
  const program = /^(npm|pnpm|yarn|bun)@/.exec(packageManager ?? '')?.[1] ?? locked ?? 'npm';
  return [{ kind: 'gates', program, arguments: program === 'bun' ? 'run test' : 'test', isUsed: () => true }];
}

/** Finds the linters, formatters and tests that a folder configures. It runs none of them. */
export function detectTools(directory: string, root: string, env: NodeJS.ProcessEnv): ProjectTools {
  const folder = new Folder(directory, root, env);
  const found: ProjectTools = { scanners: [], fixers: [], gates: [], missing: [] };
  for (const tool of [...testScriptOf(folder), ...TOOLS].filter(({ isUsed }) => isUsed(folder))) {
    const missing = [tool.program, tool.needs].find((name) => name && !folder.program(name));
    if (!missing) found[tool.kind].push(`${folder.program(tool.program)} ${tool.arguments}`);
    else if (!found.missing.includes(missing)) found.missing.push(missing);
  }
  const makefile = (): string => folder.text('GNUmakefile') || folder.text('makefile') || folder.text('Makefile');
  if (!found.gates.length && /^test\s*:(?!=)/m.test(makefile())) found.gates.push('make test');
  return found;
}

type Place = { root: string; directory: string; env: NodeJS.ProcessEnv; notify(message: string): void };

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
      const directory = path.relative(root, folder);
      return { directory, scanners: found.scanners, fixers: found.fixers, gates: tools.gates };
    }
    missing.push(...found.missing);
    if (folder === root) break;
  }
  const hint = missing.length ? ` (configured but not installed: ${missing.join(', ')})` : '';
  const advice = 'Name a report file, a command with --scan or --fixer, or --docs.';
  throw new InputError(`Found no linter to run${hint}. ${advice}`);
}
