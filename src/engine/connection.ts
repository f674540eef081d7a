// Reads the settings for a Temporal cluster from the environment.
import fs from 'node:fs';
import path from 'node:path';
import { messageOf, SetupError } from '../core/index.ts';

export interface Target {
  address: string;
  namespace: string;
  apiKey?: string;
  tls?:
    | false
    | { serverNameOverride?: string; serverRootCACertificate?: Buffer; clientCertPair?: { crt: Buffer; key: Buffer } };
}

function pem(env: NodeJS.ProcessEnv, name: string): Buffer | undefined {
  const data = env[`TEMPORAL_TLS_${name}_DATA`];
  const file = env[`TEMPORAL_TLS_${name}_PATH`];
  if (data && file) throw new SetupError(`Set only one of TEMPORAL_TLS_${name}_DATA and TEMPORAL_TLS_${name}_PATH`);
  try {
    return data ? Buffer.from(data) : file ? fs.readFileSync(file) : undefined;
  } catch (error) {
    throw new SetupError(`Cannot read TEMPORAL_TLS_${name}_PATH: ${messageOf(error)}`);
  }
}

/** The cluster that Temporal's usual variables name. An API key or any TLS setting turns TLS on, unless TEMPORAL_TLS is false. */
export function clusterOf(env: NodeJS.ProcessEnv): Target {
  const { TEMPORAL_ADDRESS: address = '', TEMPORAL_TLS: wanted = '' } = env;
  if (!/^(|true|false|1|0)$/i.test(wanted)) throw new SetupError('TEMPORAL_TLS must be true or false');
  const [crt, key, serverRootCACertificate] = ['CLIENT_CERT', 'CLIENT_KEY', 'SERVER_CA_CERT'].map((name) =>
    pem(env, name),
  );
  if (!crt !== !key) throw new SetupError("Temporal's client certificate and its key must be given together");
  const apiKey = env.TEMPORAL_API_KEY || undefined;
  const serverNameOverride = env.TEMPORAL_TLS_SERVER_NAME || undefined;
  const isImplied = !!(apiKey || crt || serverRootCACertificate || serverNameOverride);
  const isSecure = wanted ? /^(true|1)$/i.test(wanted) : isImplied;
  const tls = isSecure && { serverNameOverride, serverRootCACertificate, clientCertPair: crt && key && { crt, key } };
  return { address, namespace: env.TEMPORAL_NAMESPACE || 'default', apiKey, tls };
}

/** The background engine starts in another folder than the shell's. */
export function withAbsoluteFiles(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const resolved = ([name, value]: [string, string | undefined]): [string, string | undefined] => [
    name,
    value && /^TEMPORAL_TLS_\w+_PATH$/.test(name) ? path.resolve(value) : value,
  ];
  return Object.fromEntries(Object.entries(env).map(resolved));
}
