import { execFile } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import which from 'which';
import { messageOf, SetupError } from '../core/errors.ts';
import { CACHE_FOLDER } from '../platform/settings/home.ts';

const CLI_VERSION = '1.7.0';
const DOWNLOADS = 'https://temporal.download/cli/archive';
const DOWNLOAD_TIMEOUT_MS = 300_000;
const CACHED = path.join(CACHE_FOLDER, 'temporal');

const run = promisify(execFile);

/** The `temporal` program from the setting, PATH or the cache, in this order. */
export function findServerBinary(env: NodeJS.ProcessEnv, cached = CACHED): string | undefined {
  const stated = env.REMEDY_TEMPORAL_BIN;
  const found = which.sync(stated || 'temporal', { path: env.PATH, nothrow: true });
  if (stated && !found) throw new SetupError(`REMEDY_TEMPORAL_BIN names ${stated}, which is not an executable file`);
  return found ? path.resolve(found) : fs.existsSync(cached) ? cached : undefined;
}

async function fromCondaForge(micromamba: string, folder: string, env: NodeJS.ProcessEnv): Promise<string> {
  const prefix = path.join(folder, 'prefix');
  await run(
    micromamba,
    [
      'create',
      '--yes',
      '--quiet',
      '--prefix',
      prefix,
      '--override-channels',
      '--channel',
      'conda-forge',
      'temporalio-cli',
    ],
    { env },
  );
  return path.join(prefix, 'bin', 'temporal');
}

async function fromTemporal(folder: string, downloads: string): Promise<string> {
  const url = `${downloads}/v${CLI_VERSION}?platform=${process.platform}&arch=${process.arch === 'x64' ? 'amd64' : process.arch}`;
  const response = await fetch(url, { signal: AbortSignal.timeout(DOWNLOAD_TIMEOUT_MS) });
  if (!response.ok || !response.body) throw new Error(`${url} answered ${response.status}`);
  const archive = path.join(folder, 'temporal.tar.gz');
  await fs.promises.writeFile(archive, response.body);
  await run('tar', ['-xzf', archive, '-C', folder, 'temporal']);
  return path.join(folder, 'temporal');
}

/** Finds the server's binary, or installs it in the user's cache folder. */
export async function ensureServerBinary(
  env: NodeJS.ProcessEnv,
  notify: (message: string) => void,
  { cached = CACHED, downloads = DOWNLOADS } = {},
): Promise<string> {
  const found = findServerBinary(env, cached);
  if (found) return found;
  const micromamba = which.sync('micromamba', { path: env.PATH, nothrow: true });
  const sources = new Map<string, (folder: string) => Promise<string>>();
  if (micromamba) sources.set('conda-forge', (folder) => fromCondaForge(micromamba, folder, env));
  sources.set("Temporal's downloads", (folder) => fromTemporal(folder, downloads));

  fs.mkdirSync(path.dirname(cached), { recursive: true });
  const folder = fs.mkdtempSync(`${cached}-`);
  const failures: string[] = [];
  try {
    for (const [name, install] of sources) {
      notify(`Installing the Temporal server from ${name}, once`);
      try {
        fs.renameSync(await install(folder), cached);
        return cached;
      } catch (error) {
        failures.push(`${name}: ${messageOf(error).trim()}`);
      }
    }
  } finally {
    fs.rmSync(folder, { recursive: true, force: true });
  }
  throw new SetupError(
    `Cannot install the Temporal server (${failures.join('; ')}). Put \`temporal\` on PATH, or set REMEDY_TEMPORAL_BIN.`,
  );
}
