// Compares and names the states of a file.
import { canonicalHash, sha256 } from '../hash.ts';
import type { FileState, FileVersion } from './records.ts';

/** What an absent file is edited and compared as. */
export const NO_BYTES: Buffer = Buffer.alloc(0);

export const isExecutable = ({ mode }: Pick<FileState, 'mode'>): boolean => (mode & 0o100) !== 0;

export const sameState = (a: FileState | null, b: FileState | null): boolean =>
  a && b ? a.mode === b.mode && a.bytes.equals(b.bytes) : a === b;

export const versionOf = (file: FileState | null): FileVersion | null =>
  file && { digest: sha256(file.bytes), mode: file.mode };

/** The revision that a record binds: a digest of its files' exact bytes, given in path order. */
export const revisionOf = (files: readonly (readonly [path: string, digest: string | null])[]): string =>
  canonicalHash(files);
