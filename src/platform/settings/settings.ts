// Reads remedy.config.json, and lays the flags over it.
import fs from 'node:fs';
import path from 'node:path';
import type { CampaignRequest, Command, Config, Settings } from '../../core/index.ts';
import { InputError, messageOf, sha256 } from '../../core/index.ts';
import { ConfigSchema } from '../../core/model/config.ts';
import { firstFault } from '../../core/model/wire.ts';
import { decodeText } from '../../core/text/decode.ts';
import { CONFIG_FILE, isWithin, realPathOf } from '../files/tree.ts';
import { signerLine, withoutRetiredKeys } from '../identity/keys.ts';

const DEFAULT_TIMEOUT_SECONDS = 1800;
const DEFAULT_SEARCH_RUNS = 200;

export interface Configuration {
  /** The config file with the flags laid over it. */
  options: Config;
  settings: Settings;
  /** The text of the allowed-signers file. */
  allowedSigners: string;
  /** No plan binds it: what it proposes is judged by its own text. */
  interpreter?: Command;
}

export function readText(file: string): string {
  try {
    return decodeText(fs.readFileSync(file));
  } catch (error) {
    throw new InputError(`Cannot read ${file}: ${messageOf(error)}`);
  }
}

function validated(value: unknown, origin: string): Config {
  const parsed = ConfigSchema.safeParse(value);
  if (!parsed.success) throw new InputError(`${origin}: ${firstFault(parsed.error)}`);
  return parsed.data;
}

export function readConfig(root: string): Config {
  const file = path.join(root, CONFIG_FILE);
  if (!fs.existsSync(file)) return {};
  try {
    return validated(JSON.parse(readText(file)), file);
  } catch (error) {
    throw error instanceof SyntaxError ? new InputError(`${file} is not valid JSON (${error.message})`) : error;
  }
}

type Asked = Pick<CampaignRequest, 'directory' | 'flags' | 'detected'>;

const looksSpecDriven = (root: string): boolean =>
  ['tasks/README.md', 'specs'].every((name) => fs.existsSync(path.join(root, name)));

/** The settings as they are now. A plan that bound other settings is out of date. */
export function configure(home: string, root: string, request: Asked): Configuration {
  const flags = validated(request.flags, 'Invalid option');
  const options = { ...readConfig(root), ...flags };
  if (flags.changed === false) options.changedSince = flags.changedSince;
  // A command runs where it was written: a flag's in the shell's folder, the config file's at the root.
  const commands = (key: 'scanners' | 'fixers' | 'checks' | 'gates'): Command[] => {
    const { detected } = request;
    if (detected && key !== 'checks' && !options[key])
      return (detected[key] ?? []).map((run) => ({ run, cwd: detected.directory }));
    return (options[key] ?? []).map((run) => ({ run, cwd: flags[key] ? request.directory : '' }));
  };
  const command = (key: 'setup' | 'interpreter' | 'executor' | 'regressionTest'): Command | undefined =>
    options[key] ? { run: options[key], cwd: flags[key] ? request.directory : '' } : undefined;

  const approvers = options.approvers && realPathOf(path.resolve(root, options.approvers));
  const allowedSigners = approvers ? withoutRetiredKeys(home, readText(approvers)) : signerLine(home, '*');
  const isInside = approvers && isWithin(root, approvers);
  const settings: Settings = {
    scanners: commands('scanners'),
    fixers: commands('fixers'),
    setup: command('setup'),
    docs: options.docs ? { since: options.since, ignored: options.ignoreDocs } : undefined,
    checks: commands('checks'),
    baseline: options.baseline ?? 'delta',
    sdd: (options.sdd ?? (options.baseline !== 'absolute' && looksSpecDriven(root))) || undefined,
    executor: command('executor'),
    regressionTest: command('regressionTest'),
    gates: commands('gates'),
    allOrNothing: options.allOrNothing ?? false,
    searchBudget: { runs: options.searchRuns ?? DEFAULT_SEARCH_RUNS, seconds: options.searchSeconds },
    commandTimeoutSeconds: options.timeout ?? DEFAULT_TIMEOUT_SECONDS,
    unsafe: options.unsafe ?? false,
    allowedRoots: options.allowedRoots ?? ['.'],
    protected: options.protected ?? [],
    generated: options.generated ?? [],
    quorum: options.quorum ?? 1,
    approvers: { digest: sha256(allowedSigners), path: isInside ? path.relative(root, approvers) : undefined },
  };
  return { options, settings, allowedSigners, interpreter: command('interpreter') };
}

/** A short name for a command, which stays the same from one campaign to the next. */
export const commandKey = ({ run, cwd }: Command): string => sha256(`${cwd}\0${run}`).slice(0, 8);

/** The names of the settings that differ. */
export function changedSettings(old: Settings, current: Settings): string[] {
  const names = Object.keys({ ...old, ...current }) as (keyof Settings)[];
  return names.filter((name) => JSON.stringify(old[name]) !== JSON.stringify(current[name]));
}
