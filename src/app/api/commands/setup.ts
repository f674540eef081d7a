// Sets Remedy up: the signing key, the config file, and a diagnosis of both.
import fs from 'node:fs';
import path from 'node:path';
import { type Config, codeOf, counted, InputError, messageOf } from '../../../core/index.ts';
import { ensureEngine } from '../../../engine/launcher.ts';
import { announce, detectTools, hasLinter, KINDS } from '../../../findings/detection.ts';
import { CONFIG_FILE } from '../../../platform/files/tree.ts';
import { gitText } from '../../../platform/git/git.ts';
import { authenticate } from '../../../platform/identity/authenticate.ts';
import * as keys from '../../../platform/identity/keys.ts';
import { type Configuration, configure } from '../../../platform/settings/settings.ts';
import type { Project } from '../project.ts';
import { openJournalOf } from '../queries/status.ts';

export interface KeyInfo {
  file: string;
  identity: string;
  /** The line that lists this key in a team's approvers file. */
  allowedSigner: string;
  /** False when any program that runs as this user can sign with it. */
  protected: boolean;
}

function describe({ root }: Project, key: keys.SigningKey): KeyInfo {
  const identity = keys.identityOf(root);
  const allowedSigner = keys.allowedSignerLine(identity, key.publicKey);
  return { file: key.file, identity, allowedSigner, protected: !keys.isUnprotected(key) };
}

/** The key that signs this user's decisions. */
export const currentKey = (project: Project): KeyInfo => describe(project, keys.signingKey(project.home));

/** Signs with another SSH key from now on. The old one stops counting, and plans that wait get new tokens. */
export const useKey = (project: Project, file: string): KeyInfo =>
  describe(project, keys.switchKey(project.home, path.resolve(project.directory, file), project.env));

const SCHEMA = './node_modules/remedy-engine/dist/schemas/config.json';

export type Initialised = { file: string; config: Config };

/** Writes remedy.config.json from the linters and the test script of the repository's root. It never replaces one. */
export function init(project: Project): Initialised {
  const { root, env } = project;
  const file = path.join(root, CONFIG_FILE);
  const tools = detectTools(root, root, env);
  const config: Config = fs.existsSync(path.join(root, SCHEMA)) ? { $schema: SCHEMA } : {};
  for (const kind of KINDS) if (tools[kind].length) config[kind] = tools[kind];
  try {
    fs.writeFileSync(file, `${JSON.stringify(config, null, 2)}\n`, { flag: 'wx' });
  } catch (error) {
    throw codeOf(error) === 'EEXIST' ? new InputError(`${file} exists already`) : error;
  }
  announce(project, tools);
  if (!hasLinter(tools)) project.notify('Found no linter: add one under "scanners" or "fixers"');
  return { file, config };
}

export type Diagnosis = { name: string; ok: boolean; detail: string };

const configurationIn = ({ home, root }: Project): Configuration => configure(home, root, { directory: '', flags: {} });

const PROBES: Record<string, (project: Project) => string | Promise<string>> = {
  node: () => process.version,
  repository: ({ root }) =>
    `${root} (${gitText(root, 'rev-parse', '--git-dir') ? gitText(root, '--version') : 'a plain folder'})`,
  ledger: ({ home, ledger }) => `${home}, with ${counted(ledger.campaigns.unfinished().length, 'open campaign')}`,
  settings: (project) => `${counted(configurationIn(project).settings.gates.length, 'gate')} configured`,
  signing(project) {
    const { home, root } = project;
    const { allowedSigners } = configurationIn(project);
    const line = keys.signerLine(home, keys.identityOf(root));
    const nothing = { repository: 'none', plan: 'none', planDigest: '0'.repeat(64), selection: 'none' };
    const probe = keys.signDecision(project, { type: 'approval', ...nothing });
    try {
      return `${authenticate(probe, allowedSigners).content.by} with ${keys.signingKey(home).file}\n${line}`;
    } catch (error) {
      const advice = `The approvers file needs this line:\n${line}`;
      throw new Error(`A decision of yours would be refused: ${messageOf(error)}. ${advice}`);
    }
  },
  async engine(project) {
    const { pid, address, taskQueue, webUi } = await ensureEngine(project);
    return `process ${pid}, Temporal at ${address}, task queue ${taskQueue}${webUi ? `, Web UI at ${webUi}` : ''}`;
  },
  journal(project) {
    const journal = openJournalOf(project, project.root);
    const advice = `follow it with \`remedy wait ${journal?.campaign}\``;
    if (journal) throw new Error(`${journal.plan} is in the middle of a write; ${advice}`);
    return 'none is open';
  },
};

/** Tries each part of the set-up. It starts the engine, and installs the server if that is missing. */
export async function doctor(project: Project): Promise<Diagnosis[]> {
  const diagnoses: Diagnosis[] = [];
  for (const [name, probe] of Object.entries(PROBES)) {
    try {
      diagnoses.push({ name, ok: true, detail: await probe(project) });
    } catch (error) {
      diagnoses.push({ name, ok: false, detail: messageOf(error) });
    }
  }
  return diagnoses;
}
