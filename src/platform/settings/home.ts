// Finds the folders in which Remedy keeps its own files.
import fs from 'node:fs';
import path from 'node:path';
import envPaths from 'env-paths';
import { messageOf, SetupError } from '../../core/index.ts';

const folders = envPaths('remedy', { suffix: '' });

export const CACHE_FOLDER = folders.cache;

// On Linux, the folder that env-paths calls `log` is the XDG state folder.
const DEFAULT_HOME = process.platform === 'linux' ? folders.log : folders.data;

/** The folder with the ledger, the signing key and the engine's files. Only its owner may enter it. */
export function openHome(env: NodeJS.ProcessEnv): string {
  const home = path.resolve(env.REMEDY_HOME || DEFAULT_HOME);
  try {
    fs.mkdirSync(home, { recursive: true, mode: 0o700 });
    if (fs.statSync(home).mode & 0o077) fs.chmodSync(home, 0o700);
    return fs.realpathSync(home);
  } catch (error) {
    throw new SetupError(`Cannot use ${home} as REMEDY_HOME: ${messageOf(error)}`);
  }
}

/** Holds a campaign's copies of its reports, and any originals that a rollback could not put back. */
export const campaignFolder = (home: string, campaign: string): string => path.join(home, 'campaigns', campaign);
