// Finds the forge behind a git remote, and the token for it.
import { type ForgeAddress, type ForgeKind, InputError } from '../../core/index.ts';
import type { Shell } from '../git/git.ts';
import type { Forge } from './forge.ts';

const PROBE_TIMEOUT_MS = 10_000;
const GITHUB = 'https://github.com';

/** The web address of a remote, without the password that it may hold. Undefined for a folder. */
export function webAddressOf(remote: string): URL | undefined {
  const [, host, path] = /^(?:[^/@]+@)?([^/:]{2,}):(?!\/\/)\/?(.+)$/.exec(remote) ?? [];
  const written = host ? `ssh://${host}/${path}` : remote;
  const url = URL.canParse(written) ? new URL(written) : undefined;
  if (!url?.hostname) return undefined;
  const origin = /^https?:$/.test(url.protocol) ? url.origin : `https://${url.hostname}`;
  return new URL(origin + url.pathname.replace(/(\.git)?\/*$/, ''));
}

/** Asked without a token, which must not go to a host that turns out to be something else. */
async function isGitea(site: string): Promise<boolean> {
  try {
    const response = await fetch(`${site}/api/v1/version`, { signal: AbortSignal.timeout(PROBE_TIMEOUT_MS) });
    // A forge that is down must not pass for none.
    if (response.status >= 500) throw new Error(response.statusText);
    const { version, message } = (await response.json()) as { version?: string; message?: string };
    return version !== undefined || (response.status === 403 && /signed in/.test(message ?? ''));
  } catch (error) {
    if (error instanceof SyntaxError) return false;
    const advice = 'Name it with --forge, or pass --forge none.';
    throw new InputError(`Cannot reach ${site} to learn which forge it is. ${advice}`);
  }
}

/** The forge behind a remote's URL; undefined where there is none that Remedy speaks to. */
export async function locateForge(
  remote: string,
  stated: ForgeKind | undefined,
  env: NodeJS.ProcessEnv,
): Promise<ForgeAddress | undefined> {
  const url = webAddressOf(remote);
  const parts = (url?.pathname ?? remote.replace(/\.git$/, '')).split('/').map(decodeURIComponent);
  const [owner, repo] = parts.splice(-2);
  const site = env.REMEDY_FORGE_URL?.replace(/\/+$/, '') || (url && url.origin + parts.join('/'));
  if (!site || !owner || !repo) {
    if (stated) throw new InputError(`The remote names no repository on ${stated}. Set REMEDY_FORGE_URL.`);
    return undefined;
  }
  const kind = stated ?? (site === GITHUB ? 'github' : (await isGitea(site)) ? 'gitea' : undefined);
  return kind && { kind, site, owner, repo };
}

/** Each variable serves only the kind of forge that it is named for, and GitHub's only the host that issued it. */
export function tokenFor({ kind, site }: ForgeAddress, env: NodeJS.ProcessEnv): string {
  const issuer = env.GITHUB_SERVER_URL || GITHUB;
  const names = [
    'REMEDY_FORGE_TOKEN',
    ...(kind === 'github' ? (site === GITHUB ? ['GH_TOKEN'] : ['GH_ENTERPRISE_TOKEN']) : []),
    ...(kind !== 'github' && site !== GITHUB ? ['GITEA_TOKEN', 'FORGEJO_TOKEN'] : []),
    ...(site === issuer ? ['GITHUB_TOKEN'] : []),
  ];
  const token = names.map((name) => env[name]?.trim()).find(Boolean);
  if (!token) throw new InputError(`Pull requests on ${site} need a token in ${names.join(' or ')}`);
  if (/[^\x21-\x7e]/.test(token)) throw new InputError(`The token for ${site} holds a space or a line break`);
  return token;
}

export async function connectForge(address: ForgeAddress, { env, signal }: Shell): Promise<Forge> {
  const { kind, site, owner, repo } = address;
  const access = { owner, repo, token: tokenFor(address, env) };
  if (kind !== 'github') return (await import('./gitea.ts')).gitea({ ...access, api: `${site}/api/v1` }, signal);
  const api = site === GITHUB ? 'https://api.github.com' : `${site}/api/v3`;
  return (await import('./github.ts')).github({ ...access, api }, signal);
}
