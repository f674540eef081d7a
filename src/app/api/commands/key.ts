import path from 'node:path';
import {
  allowedSignerLine,
  isUnprotected,
  type SigningKey,
  signingKey,
  switchKey,
} from '../../../platform/identity/keys.ts';
import { identityOf } from '../../../platform/identity/signer.ts';
import type { Project } from '../project.ts';

export interface KeyInfo {
  file: string;
  identity: string;
  /** The line that lists this key in a team's approvers file. */
  allowedSigner: string;
  /** False when any program that runs as this user can sign with it. */
  protected: boolean;
}

function describe({ root }: Project, key: SigningKey): KeyInfo {
  const identity = identityOf(root);
  return {
    file: key.file,
    identity,
    allowedSigner: allowedSignerLine(identity, key.publicKey),
    protected: !isUnprotected(key),
  };
}

/** The key that signs this user's decisions. */
export function currentKey(project: Project): KeyInfo {
  return describe(project, signingKey(project.home));
}

/** Signs with another SSH key from now on. The old one stops counting, and plans that wait get new tokens. */
export function useKey(project: Project, file: string): KeyInfo {
  return describe(project, switchKey(project.home, path.resolve(project.directory, file), project.env));
}
