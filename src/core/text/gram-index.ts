export const GRAM_BYTES = 4;

/** Where each run of four bytes occurs in a file. Runs that share a bucket are listed together. */
export class GramIndex {
  private readonly shift: number;
  /** Bucket `b` is `offsets[bounds[b]..bounds[b + 1]]`, in ascending order. */
  private readonly bounds: Uint32Array;
  private readonly offsets: Uint32Array;

  constructor(bytes: Buffer) {
    const count = bytes.length - GRAM_BYTES + 1;
    this.shift = Math.max(10, Math.clz32(count));
    const bounds = new Uint32Array(2 ** (32 - this.shift) + 1);
    for (let at = 0; at < count; at++) (bounds[this.bucketAt(bytes, at)] as number)++;
    for (let at = 1; at < bounds.length; at++) (bounds[at] as number) += bounds[at - 1] as number;
    this.offsets = new Uint32Array(count);
    for (let at = count - 1; at >= 0; at--) this.offsets[--(bounds[this.bucketAt(bytes, at)] as number)] = at;
    this.bounds = bounds;
  }

  private bucketAt(bytes: Buffer, at: number): number {
    return Math.imul(bytes.readInt32LE(at), 0x9e3779b1) >>> this.shift;
  }

  /** Every offset at which the file may hold the run that starts at `within` in the needle. */
  offsetsOf(needle: Buffer, within: number): Uint32Array {
    const bucket = this.bucketAt(needle, within);
    return this.offsets.subarray(this.bounds[bucket], this.bounds[bucket + 1]);
  }
}
