// Plans outside the ledger, where their contents are Base64 by digest.
import { type Fix, type Plan, type PlanHeader, required, sha256 } from '../core/index.ts';

type Contents = Readonly<Record<string, string>>;

export function blobFrom(contents: Contents, digest: string): Buffer {
  const bytes = Buffer.from(required(contents[digest], `content ${digest}`), 'base64');
  if (sha256(bytes) !== digest) throw new Error(`content ${digest} does not have that digest`);
  return bytes;
}

export function planFrom(digest: string, header: PlanHeader, contents: Contents): Plan {
  const files = new Map(
    header.files.map(([path, version]) => [
      path,
      version && { bytes: blobFrom(contents, version.digest), mode: version.mode },
    ]),
  );
  return { digest, header, files, fixes: JSON.parse(blobFrom(contents, header.fixesDigest).toString()) as Fix[] };
}
