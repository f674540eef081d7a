import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { buffer, text } from 'node:stream/consumers';
import { SetupError } from '../../core/errors.ts';
import { nulFields } from '../../core/strings.ts';
import { commandEnvironment } from '../process/environment.ts';
import { REPOSITORY_VARIABLES } from './git.ts';

const TIMEOUT_MS = 30 * 60_000;
const OWN_SETTINGS = ['core.hooksPath=/dev/null', 'core.fsmonitor=false', 'gc.auto=0', 'maintenance.auto=false'];

export interface Shell {
  env: NodeJS.ProcessEnv;
  signal?: AbortSignal;
}

interface GitOptions {
  input?: string;
  variables?: NodeJS.ProcessEnv;
}

const withoutPassword = (message: string): string => message.replace(/(:\/\/)[^\s/]*@/g, '$1');

/** Git in one folder. It runs no hook and asks nothing. */
export class Git {
  readonly folder: string;
  private readonly shell: Shell;

  constructor(folder: string, shell: Shell) {
    this.folder = folder;
    this.shell = shell;
  }

  /** For commands whose exit status is their answer. */
  async attempt(
    args: readonly string[],
    options: GitOptions = {},
  ): Promise<{ status: number; output: string; cause: string }> {
    const { env, signal } = this.shell;
    const child = spawn('git', [...OWN_SETTINGS.flatMap((setting) => ['-c', setting]), '-C', this.folder, ...args], {
      env: {
        ...commandEnvironment(env),
        ...REPOSITORY_VARIABLES,
        SSH_AUTH_SOCK: env.SSH_AUTH_SOCK,
        GIT_TERMINAL_PROMPT: '0',
        ...options.variables,
      },
      signal,
      timeout: TIMEOUT_MS,
    });
    child.stdin.on('error', () => {}).end(options.input);
    const [[status], output, cause] = await Promise.all([
      once(child, 'close'),
      buffer(child.stdout),
      text(child.stderr),
    ]);
    return {
      status: status ?? 128,
      output: output.toString().replace(/\n$/, ''),
      cause: withoutPassword(cause.trim()),
    };
  }

  async run(args: readonly string[], options?: GitOptions): Promise<string> {
    const { status, output, cause } = await this.attempt(args, options);
    if (status) throw new SetupError(`git ${args[0]} failed: ${cause}`);
    return output;
  }

  /** Undefined where the command fails. */
  async ask(...args: string[]): Promise<string | undefined> {
    const { status, output } = await this.attempt(args);
    return status ? undefined : output;
  }

  commitOf(revision: string): Promise<string | undefined> {
    return this.ask('rev-parse', '--verify', '--quiet', '--end-of-options', `${revision}^{commit}`);
  }

  treeOf(commit: string): Promise<string> {
    return this.run(['rev-parse', `${commit}^{tree}`]);
  }

  /** The tree that merging would give; undefined on a conflict. */
  async merged(base: string, head: string): Promise<string | undefined> {
    const { status, output, cause } = await this.attempt(['merge-tree', '--write-tree', '--no-messages', base, head]);
    if (status > 1 || !output)
      throw new SetupError(`Review mode needs git 2.38 or later. git merge-tree failed: ${cause}`);
    return status ? undefined : output;
  }

  /** The files that a branch has changed since it left the base. */
  async filesChanged(base: string, head: string): Promise<string[]> {
    const names = await this.run(['diff', '--name-only', '--no-renames', '-z', `${base}...${head}`, '--']);
    return nulFields(names);
  }
}
