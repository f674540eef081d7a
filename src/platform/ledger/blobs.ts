// The table of contents by digest: files' bytes, and large records.
import { type FileState, type FileVersion, InputError, required, sha256 } from '../../core/index.ts';
import { Table } from './database.ts';

const BATCH_BYTES = 64 * 2 ** 20;

export class Blobs extends Table {
  /** While `batched` runs, the blobs that are not yet written. */
  private pending?: { blobs: Map<string, Buffer>; bytes: number };

  put(bytes: Buffer): string {
    const digest = sha256(bytes);
    if (!this.pending) this.insert(digest, bytes);
    else if (!this.pending.blobs.has(digest)) {
      this.pending.blobs.set(digest, bytes);
      this.pending.bytes += bytes.length;
      if (this.pending.bytes > BATCH_BYTES) this.flush();
    }
    return digest;
  }

  private insert(digest: string, bytes: Buffer): void {
    this.database.run('INSERT OR IGNORE INTO blobs VALUES (?, ?)', digest, bytes);
  }

  private flush(): void {
    const { blobs } = required(this.pending, 'The batch');
    this.database.transaction(() => {
      for (const [digest, bytes] of blobs) this.insert(digest, bytes);
    });
    this.pending = { blobs: new Map(), bytes: 0 };
  }

  /** Writes the blobs of a long computation in a few short transactions, so that it keeps no other writer waiting. */
  batched<T>(compute: () => T): T {
    if (this.pending) return compute();
    this.pending = { blobs: new Map(), bytes: 0 };
    try {
      const result = compute();
      this.flush();
      return result;
    } finally {
      this.pending = undefined;
    }
  }

  find(digest: string): Buffer | undefined {
    const row = this.database.one<{ bytes: Uint8Array }>('SELECT bytes FROM blobs WHERE digest = ?', digest);
    if (!row) return this.pending?.blobs.get(digest);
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
      const sql = 'DELETE FROM blobs WHERE digest = ? RETURNING length(bytes) AS size';
      total += this.database.one<{ size: number }>(sql, digest)?.size ?? 0;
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
