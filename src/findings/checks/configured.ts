// Sets up the checks that the settings ask for.
import type { Settings } from '../../core/index.ts';
import type { Cache } from '../../platform/ledger/database.ts';
import { Scratch } from '../../platform/scratch/scratch.ts';
import { BaselinedCheck, Baselines } from './baselines.ts';
import type { Check, Overlay } from './check.ts';
import { commandChecks } from './command.ts';

export interface CheckContext {
  home: string;
  /** The checkout. */
  root: string;
  env: NodeJS.ProcessEnv;
  signal?: AbortSignal;
  /** Whether the scratch copy is kept for the next use. */
  isKept?: boolean;
  cache: Cache;
  settings: Settings;
  /** Every file that the change may touch, as it is before the change. The checkout may hold either version. */
  base: Overlay;
  /** The paths that the change touches, old and new. */
  changed: readonly string[];
}

/** A check that runs in this process. `open` may import its code, so that only those who ask for it load it. */
type InProcessCheck = { isWanted(settings: Settings): boolean; open(context: CheckContext): Promise<Check> };

const IN_PROCESS: readonly InProcessCheck[] = [
  { isWanted: ({ sdd }) => !!sdd, open: async (context) => (await import('../specs/check.ts')).specTreeCheck(context) },
  { isWanted: ({ docs }) => !!docs, open: async (context) => (await import('./docs.ts')).docsCheck(context) },
];

const hasCommands = ({ checks, scanners }: Settings): boolean => checks.length + scanners.length > 0;

export const hasChecks = (settings: Settings): boolean =>
  hasCommands(settings) || IN_PROCESS.some((check) => check.isWanted(settings));

/** Gives `use` the checks that the settings ask for. A scratch copy is made only for those that are commands. */
export async function withChecks<T>(context: CheckContext, use: (checks: BaselinedCheck[]) => Promise<T>): Promise<T> {
  const { home, root, env, signal, isKept, cache, settings, base, changed } = context;
  const wanted = IN_PROCESS.filter((check) => check.isWanted(settings));
  const inProcess = await Promise.all(wanted.map((check) => check.open(context)));
  const baselined = (checks: Check[]): BaselinedCheck[] =>
    checks.map((check) => new BaselinedCheck(check, base, new Baselines(cache, root)));
  if (!hasCommands(settings)) return use(baselined(inProcess));
  const { setup, commandTimeoutSeconds: timeoutSeconds } = settings;
  return Scratch.with({ home, checkout: root, env, signal, setup, timeoutSeconds, isKept }, (scratch) =>
    use(baselined([...inProcess, ...commandChecks(scratch, settings, changed)])),
  );
}
