import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import type { SignedDecision, Statement } from '../contracts/decision.js';
import { SetupError } from '../contracts/errors.js';
import { gitText } from '../workspace/git.js';
import { inTemporaryFolder, NAMESPACE, sign, sshKeygen } from './ssh.js';

const KEY = 'key';

/** The key that signs this user's decisions, made on first use. */
export function signingKey(home: string): string {
  const folder = path.join(home, 'identity');
  if (!fs.existsSync(folder)) {
    inTemporaryFolder((draft) => {
      const { ok, output } = sshKeygen(
        ['-q', '-t', 'ed25519', '-N', '', '-C', 'remedy', '-f', path.join(draft, KEY)],
        '',
      );
      if (!ok) throw new SetupError(`Cannot make a signing key: ${output}`);
      try {
        fs.renameSync(draft, folder);
      } catch (error) {
        // Another command may have made the key first.
        if (!fs.existsSync(folder)) throw error;
      }
    }, home);
  }
  return path.join(folder, KEY);
}

/** The allowed-signers line that lets this user's key decide as `identity`. */
export function signerLine(home: string, identity: string): string {
  const [type, key] = fs
    .readFileSync(`${signingKey(home)}.pub`, 'utf8')
    .trim()
    .split(' ');
  return `${identity} namespaces="${NAMESPACE}" ${type} ${key}`;
}

export function identityOf(root: string): string {
  return gitText(root, 'config', 'user.email') ?? os.userInfo().username;
}

type Unsigned<S> = S extends Statement ? Omit<S, 'schemaVersion' | 'by' | 'at'> : never;

export function signDecision(
  { home, root }: { home: string; root: string },
  decision: Unsigned<Statement>,
): SignedDecision {
  const statement: Statement = { ...decision, schemaVersion: 1, by: identityOf(root), at: new Date().toISOString() };
  return sign(signingKey(home), JSON.stringify(statement));
}
