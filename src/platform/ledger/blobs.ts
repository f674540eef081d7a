import { InputError } from '../../core/errors.ts';
import { sha256 } from '../../core/hash.ts';
import type { FileState, FileVersion } from '../../core/model/records.ts';
import type { Database } from './database.ts';

/** Bytes by their digest: file versions, sheets, a plan's fixes, journals. */
export class Blobs {
  private readonly database: Database;

  constructor(database: Database) {
    this.database = database;
  }

  put(bytes: Buffer): string {
    const digest = sha256(bytes);
    this.database.run('INSERT OR IGNORE INTO blobs VALUES (?, ?)', digest, bytes);
    return digest;
  }

  find(digest: string): Buffer | undefined {
    const row = this.database.one<{ bytes: Uint8Array }>('SELECT bytes FROM blobs WHERE digest = ?', digest);
    if (!row) return undefined;
    const bytes = Buffer.from(row.bytes.buffer, row.bytes.byteOffset, row.bytes.length);
    // A signature covers digests, so it covers these bytes only while they still have theirs.
    if (sha256(bytes) !== digest) throw new Error(`The ledger is damaged: blob ${digest} has other content`);
    return bytes;
  }

  get(digest: string): Buffer {
    const bytes = this.find(digest);
    if (!bytes)
      throw new InputError("That campaign's saved files are no longer in the ledger: `remedy prune` deleted them");
    return bytes;
  }

  /** Returns how many bytes they held. */
  remove(digests: Iterable<string>): number {
    let total = 0;
    for (const digest of digests) {
      total +=
        this.database.one<{ size: number }>('SELECT length(bytes) AS size FROM blobs WHERE digest = ?', digest)?.size ??
        0;
      this.database.run('DELETE FROM blobs WHERE digest = ?', digest);
    }
    return total;
  }

  putJson(value: unknown): string {
    return this.put(Buffer.from(JSON.stringify(value)));
  }

  getJson<T>(digest: string): T {
    return JSON.parse(this.get(digest).toString()) as T;
  }

  putFile(file: FileState | null): FileVersion | null {
    return file && { digest: this.put(file.bytes), mode: file.mode };
  }

  getFile(version: FileVersion | null): FileState | null {
    return version && { bytes: this.get(version.digest), mode: version.mode };
  }
}
