// Plans outside the ledger, where their contents are Base64 by digest.
import type { FileState, FileVersion, Fix, Plan, PlanHeader } from '../core/index.ts';
import { required, sha256 } from '../core/index.ts';

type Contents = Readonly<Record<string, string>>;

export function blobFrom(contents: Contents, digest: string): Buffer {
  const bytes = Buffer.from(required(contents[digest], `content ${digest}`), 'base64');
  if (sha256(bytes) !== digest) throw new Error(`content ${digest} does not have that digest`);
  return bytes;
}

export function planFrom(digest: string, header: PlanHeader, contents: Contents): Plan {
  const stateOf = ({ digest, mode }: FileVersion): FileState => ({ bytes: blobFrom(contents, digest), mode });
  const files = new Map(header.files.map(([path, version]) => [path, version && stateOf(version)]));
  return { digest, header, files, fixes: JSON.parse(blobFrom(contents, header.fixesDigest).toString()) as Fix[] };
}
