// Manages the key that signs this user's decisions.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { InputError, SetupError, type SignedDecision, type Statement } from '../../core/index.ts';
import { gitText } from '../git/git.ts';
import { NAMESPACE, sign, sshKeygen, verify } from './ssh.ts';

const GENERATED = 'key';

/** The key that signs this user's decisions. */
export interface SigningKey {
  file: string;
  /** Its type and base64, as in an allowed-signers line. */
  publicKey: string;
  /** The keys that it replaced. They no longer count on this machine, whatever an approvers file says. */
  retired: string[];
}

const folderOf = (home: string): string => path.join(home, 'identity');
const choiceOf = (home: string): string => path.join(folderOf(home), 'chosen.json');

function publicKeyOf(file: string): string {
  const publicFile = file.endsWith('.pub') ? file : `${file}.pub`;
  const key = fs.existsSync(publicFile) && /^\S+ AAAA\S+/.exec(fs.readFileSync(publicFile, 'utf8'))?.[0];
  if (!key) throw new InputError(`${publicFile} does not hold an SSH public key`);
  return key;
}

function generate(home: string): void {
  using draft = fs.mkdtempDisposableSync(path.join(home, 'identity-'));
  const args = ['-q', '-t', 'ed25519', '-N', '', '-C', 'remedy', '-f', path.join(draft.path, GENERATED)];
  const { ok, output } = sshKeygen(args, { input: '' });
  if (!ok) throw new SetupError(`Cannot make a signing key: ${output}`);
  try {
    fs.renameSync(draft.path, folderOf(home));
  } catch (error) {
    // Another command may have made the key first.
    if (!fs.existsSync(folderOf(home))) throw error;
  }
}

/** The key that was chosen, else one that is generated on first use. */
export function signingKey(home: string): SigningKey {
  if (fs.existsSync(choiceOf(home))) return JSON.parse(fs.readFileSync(choiceOf(home), 'utf8')) as SigningKey;
  if (!fs.existsSync(folderOf(home))) generate(home);
  const file = path.join(folderOf(home), GENERATED);
  return { file, publicKey: publicKeyOf(file), retired: [] };
}

export const allowedSignerLine = (identity: string, publicKey: string): string =>
  `${identity} namespaces="${NAMESPACE}" ${publicKey}`;

export function withoutRetiredKeys(home: string, allowedSigners: string): string {
  const retired = signingKey(home).retired.map((key) => key.slice(key.indexOf(' ') + 1));
  return allowedSigners
    .split('\n')
    .filter((line) => !retired.some((key) => line.includes(key)))
    .join('\n');
}

/** Whether a program can use the key with no passphrase, agent or touch. */
export function isUnprotected({ file, publicKey }: SigningKey): boolean {
  if (publicKey.startsWith('sk-')) return false;
  return sshKeygen(['-y', '-P', '', '-f', file.replace(/\.pub$/, '')], { input: '' }).ok;
}

/** Switches to another key. Both must sign, so that whoever cannot use the old key cannot replace it either. */
export function switchKey(home: string, file: string, env: NodeJS.ProcessEnv): SigningKey {
  const old = signingKey(home);
  const publicKey = publicKeyOf(file);
  if (old.retired.includes(publicKey)) throw new InputError(`${file} was retired, and cannot be used again`);
  const retired = publicKey === old.publicKey ? old.retired : [...old.retired, old.publicKey];
  const next = { file, publicKey, retired };
  for (const key of publicKey === old.publicKey ? [next] : [old, next]) {
    if (!verify(sign(key.file, `Switch to ${publicKey}`, env), 'self', allowedSignerLine('self', key.publicKey)))
      throw new InputError(`${key.file} does not belong to its public key`);
  }
  fs.writeFileSync(`${choiceOf(home)}.new`, JSON.stringify(next), { flush: true });
  fs.renameSync(`${choiceOf(home)}.new`, choiceOf(home));
  if (next.retired.length) fs.rmSync(path.join(folderOf(home), GENERATED), { force: true });
  return next;
}

/** The allowed-signers line that lets this user's key decide as `identity`. */
export const signerLine = (home: string, identity: string): string =>
  allowedSignerLine(identity, signingKey(home).publicKey);

export const identityOf = (root: string): string => gitText(root, 'config', 'user.email') ?? os.userInfo().username;

type Unsigned<S> = S extends Statement ? Omit<S, 'schemaVersion' | 'by' | 'at'> : never;

export interface Signer {
  home: string;
  root: string;
  /** Where ssh-keygen finds an agent, or a program that asks for the passphrase. */
  env: NodeJS.ProcessEnv;
}

export function signDecision({ home, root, env }: Signer, decision: Unsigned<Statement>): SignedDecision {
  const statement: Statement = { ...decision, schemaVersion: 1, by: identityOf(root), at: new Date().toISOString() };
  return sign(signingKey(home).file, JSON.stringify(statement), env);
}
