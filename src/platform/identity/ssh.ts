// Signs and verifies with ssh-keygen.
import { type SpawnSyncOptions, type StdioOptions, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { PassingFault } from '../../core/errors.ts';
import { InputError, SetupError, type SignedDecision } from '../../core/index.ts';

/** A signature made for git or anything else is not valid here. */
export const NAMESPACE = 'remedy-decision';

type KeygenResult = { ok: boolean; output: string };

export function sshKeygen(args: string[], { input, env }: Pick<SpawnSyncOptions, 'input' | 'env'>): KeygenResult {
  // With no input the terminal stays connected, for a passphrase or a PIN.
  const stdin = input === undefined ? 'inherit' : 'pipe';
  const stdio: StdioOptions = [stdin, 'pipe', 'pipe'];
  const { error, status, stdout, stderr } = spawnSync('ssh-keygen', args, { input, env, encoding: 'utf8', stdio });
  const needed = 'Remedy signs with ssh-keygen from OpenSSH 8.1 or later';
  if (error && status === null) throw new SetupError(`${needed}, which did not run (${error.message})`);
  return { ok: status === 0, output: (status === 0 ? stdout : stderr).trim() };
}

function temporaryFolder(): fs.DisposableTempDir {
  if (!fs.existsSync(os.tmpdir())) throw new PassingFault(`The temporary folder ${os.tmpdir()} (TMPDIR) is missing`);
  return fs.mkdtempDisposableSync(path.join(os.tmpdir(), 'remedy-'));
}

export function sign(keyFile: string, statement: string, env: NodeJS.ProcessEnv): SignedDecision {
  using folder = temporaryFolder();
  const file = path.join(folder.path, 'decision');
  fs.writeFileSync(file, statement);
  const { ok, output } = sshKeygen(['-Y', 'sign', '-n', NAMESPACE, '-f', keyFile, file], { env });
  if (!ok) throw new InputError(`Cannot sign with ${keyFile}: ${output}`);
  return { statement, signature: fs.readFileSync(`${file}.sig`, 'utf8') };
}

// Each step of a landing asks the same question. The answer is kept only briefly, since a listed key can expire.
const TRUSTED_MS = 5000;
let lastGood: { question: string; signer: string; until: number } | undefined;

/** The fingerprint of the signing key, if the signature is good and `allowedSigners` lists that key for `identity`. */
export function verify(signed: SignedDecision, identity: string, allowedSigners: string): string | undefined {
  const { statement, signature } = signed;
  const question = JSON.stringify([statement, signature, identity, allowedSigners]);
  if (lastGood?.question === question && performance.now() < lastGood.until) return lastGood.signer;
  using folder = temporaryFolder();
  const signatureFile = path.join(folder.path, 'signature');
  const signersFile = path.join(folder.path, 'signers');
  fs.writeFileSync(signatureFile, signature);
  fs.writeFileSync(signersFile, allowedSigners);
  const args = ['-Y', 'verify', '-n', NAMESPACE, '-f', signersFile, '-I', identity, '-s', signatureFile];
  const { ok, output } = sshKeygen(args, { input: statement });
  // The identity, which the signer chose, is printed before the fingerprint.
  const signer = ok ? /SHA256:\S+$/.exec(output)?.[0] : undefined;
  if (signer) lastGood = { question, signer, until: performance.now() + TRUSTED_MS };
  return signer;
}
