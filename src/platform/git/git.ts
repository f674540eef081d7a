// The one way to run git. It runs no hook, asks nothing, and takes no lock that it can do without.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { buffer, text } from 'node:stream/consumers';
import { LIMITS, messageOf, nulFields, PassingFault, SetupError } from '../../core/index.ts';
import { commandEnvironment } from '../process/command.ts';

const TIMEOUT_MS = 30 * 60_000;
const FATAL = 128;
const OWN_SETTINGS = ['core.hooksPath=/dev/null', 'core.fsmonitor=false', 'gc.auto=0', 'maintenance.auto=false'];
const NO_REPOSITORY = /^fatal: not a git repository/m;
// Another process holds a lock, the disk is full, or the remote is out of reach.
const PASSING =
  /\.lock|No space left|unable to access|Could not (resolve|read from remote)|early EOF|hung up|timed out/i;

export type Shell = { env: NodeJS.ProcessEnv; signal?: AbortSignal };

type GitOptions = { input?: string; variables?: NodeJS.ProcessEnv };

const argumentsFor = (folder: string, args: readonly string[]): string[] => [
  ...OWN_SETTINGS.flatMap((setting) => ['-c', setting]),
  ...['--no-optional-locks', '--literal-pathspecs', '-C', folder, ...args],
];

const environmentFor = (env: NodeJS.ProcessEnv): NodeJS.ProcessEnv => ({
  ...commandEnvironment(env),
  // A hook or an alias sets these for its own repository, which need not be the one that is asked about.
  GIT_DIR: undefined,
  GIT_WORK_TREE: undefined,
  GIT_INDEX_FILE: undefined,
  SSH_AUTH_SOCK: env.SSH_AUTH_SOCK,
  GIT_TERMINAL_PROMPT: '0',
  // Messages are matched in English.
  LANGUAGE: 'en',
});

function failure(args: readonly string[], cause: string): SetupError {
  const message = `git ${args[0]} failed: ${cause.trim().replace(/(:\/\/)[^\s/]*@/g, '$1')}`;
  return PASSING.test(cause) ? new PassingFault(message) : new SetupError(message);
}

/**
 * What a command prints. Undefined where git's answer is no, as for an unknown name or in a plain folder.
 * A repository that git cannot open is an error, so that it never passes for a plain folder.
 */
export function gitBytes(root: string, args: readonly string[], input?: string, env = process.env): Buffer | undefined {
  const options = { env: environmentFor(env), maxBuffer: LIMITS.reportBytes };
  const { status, stdout, stderr, error } = spawnSync('git', argumentsFor(root, args), { ...options, input });
  if (status === null) throw failure(args, messageOf(error ?? 'it was killed'));
  if (status === FATAL && !NO_REPOSITORY.test(`${stderr}`) && fs.existsSync(path.join(root, '.git'))) {
    const opening = spawnSync('git', argumentsFor(root, ['rev-parse', '--git-dir']), options);
    if (opening.status) throw failure(args, `${opening.stderr}`);
  }
  return status ? undefined : stdout;
}

export const gitText = (root: string, ...args: string[]): string | undefined =>
  gitBytes(root, args)?.toString().trim() || undefined;

/** Git in one folder, for commands that write or reach a remote. They run in a shell's environment, and can be cancelled. */
export class Git {
  readonly folder: string;
  private readonly shell: Shell;

  constructor(folder: string, shell: Shell) {
    this.folder = folder;
    this.shell = shell;
  }

  /** Returns what the command prints, and throws with the cause where it fails. */
  async run(args: readonly string[], { input, variables }: GitOptions = {}): Promise<string> {
    const { env, signal } = this.shell;
    const options = { env: { ...environmentFor(env), ...variables }, signal, timeout: TIMEOUT_MS };
    const child = spawn('git', argumentsFor(this.folder, args), options);
    child.stdin.on('error', () => {}).end(input);
    const ending = Promise.all([once(child, 'close'), buffer(child.stdout), text(child.stderr)]);
    const [[status], output, cause] = await ending;
    if (status !== 0) throw failure(args, status === null ? 'it timed out' : cause);
    return output.toString().replace(/\n$/, '');
  }

  /** Undefined where git's answer is no. */
  ask(...args: string[]): string | undefined {
    return gitBytes(this.folder, args, undefined, this.shell.env)?.toString().trim();
  }

  commitOf(revision: string): string | undefined {
    return this.ask('rev-parse', '--verify', '--quiet', '--end-of-options', `${revision}^{commit}`);
  }

  treeOf(commit: string): Promise<string> {
    return this.run(['rev-parse', `${commit}^{tree}`]);
  }

  isAncestor(commit: string, of: string): boolean {
    return this.ask('merge-base', '--is-ancestor', commit, of) !== undefined;
  }

  /** The tree that merging would give. Undefined on a conflict. */
  merged(base: string, head: string): string | undefined {
    const tree = this.ask('merge-tree', '--write-tree', '--no-messages', base, head);
    // A commit merges with itself, unless git lacks the command.
    if (!tree && !this.ask('merge-tree', '--write-tree', base, base))
      throw new SetupError('Review mode needs git 2.38 or later');
    return tree;
  }

  /** The files that a branch has changed since it left the base. */
  async filesChanged(base: string, head: string): Promise<string[]> {
    return nulFields(await this.run(['diff', '--name-only', '--no-renames', '-z', `${base}...${head}`, '--']));
  }
}
