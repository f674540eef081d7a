import os from 'node:os';
import type { SignedDecision, Statement } from '../../core/model/decision.ts';
import { gitText } from '../git/git.ts';
import { allowedSignerLine, signingKey } from './keys.ts';
import { sign } from './ssh.ts';

/** The allowed-signers line that lets this user's key decide as `identity`. */
export function signerLine(home: string, identity: string): string {
  return allowedSignerLine(identity, signingKey(home).publicKey);
}

export function identityOf(root: string): string {
  return gitText(root, 'config', 'user.email') ?? os.userInfo().username;
}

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
