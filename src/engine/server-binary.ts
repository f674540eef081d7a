// Finds Temporal's server program, or installs a pinned release of it.
import { execFile } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import which from 'which';
import { messageOf, SetupError, sha256 } from '../core/index.ts';
import { CACHE_FOLDER } from '../platform/settings/home.ts';

const CLI_VERSION = '1.7.0';
const RELEASE: Release = {
  url: `https://github.com/temporalio/cli/releases/download/v${CLI_VERSION}`,
  sha256: {
    linux_amd64: '8b5de72e622f4ae062d0d5d948ca398de6212d63b2f25766a1cb810a3dc2d0ed',
    linux_arm64: 'f78d8cf0353b4e04c9024f11e66eaba372f07efe9956de0f41cf03bd31c302f3',
    darwin_amd64: 'a289156e464bdbb667a125b5e94abeab98a74814771ea4828731970cab4e907c',
    darwin_arm64: '88a59ea7b1a51309a873e2a914360865123d5b36528d55f8d7c34c6d79007fda',
  },
};
const DOWNLOAD_TIMEOUT_MS = 300_000;
const CACHED = path.join(CACHE_FOLDER, `temporal-${CLI_VERSION}`);

/** Where Temporal's archives are, and the digest of each platform's. */
type Release = { url: string; sha256: Record<string, string> };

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
  const source = ['--override-channels', '--channel', 'conda-forge', `temporalio-cli==${CLI_VERSION}`];
  // micromamba checks the package against the digest in the channel's index.
  await run(micromamba, ['create', '--yes', '--quiet', '--prefix', prefix, ...source], { env });
  return path.join(prefix, 'bin', 'temporal');
}

async function fromTemporal(folder: string, release: Release): Promise<string> {
  const platform = `${process.platform}_${process.arch === 'x64' ? 'amd64' : process.arch}`;
  const url = `${release.url}/temporal_cli_${CLI_VERSION}_${platform}.tar.gz`;
  const response = await fetch(url, { signal: AbortSignal.timeout(DOWNLOAD_TIMEOUT_MS) });
  if (!response.ok || !response.body) throw new Error(`${url} answered ${response.status}`);
  const archive = path.join(folder, 'temporal.tar.gz');
  await fs.promises.writeFile(archive, response.body);
  if (sha256(fs.readFileSync(archive)) !== release.sha256[platform])
    throw new Error(`${url} does not have the expected SHA-256`);
  await run('tar', ['-xzf', archive, '-C', folder, 'temporal']);
  return path.join(folder, 'temporal');
}

/** Finds the server's binary, or installs it in the user's cache folder. */
export async function ensureServerBinary(
  env: NodeJS.ProcessEnv,
  notify: (message: string) => void,
  { cached = CACHED, release = RELEASE } = {},
): Promise<string> {
  const found = findServerBinary(env, cached);
  if (found) return found;
  const micromamba = which.sync('micromamba', { path: env.PATH, nothrow: true });
  const sources = new Map<string, (folder: string) => Promise<string>>();
  if (micromamba) sources.set('conda-forge', (folder) => fromCondaForge(micromamba, folder, env));
  sources.set("Temporal's downloads", (folder) => fromTemporal(folder, release));

  fs.mkdirSync(path.dirname(cached), { recursive: true });
  using folder = fs.mkdtempDisposableSync(`${cached}-`);
  const failures: string[] = [];
  for (const [name, install] of sources) {
    notify(`Installing the Temporal server from ${name}, once`);
    try {
      fs.renameSync(await install(folder.path), cached);
      return cached;
    } catch (error) {
      failures.push(`${name}: ${messageOf(error).trim()}`);
    }
  }
  const advice = 'Put `temporal` on PATH, or set REMEDY_TEMPORAL_BIN.';
  throw new SetupError(`Cannot install the Temporal server (${failures.join('; ')}). ${advice}`);
}
