// JSON values over a blocking pipe, each after its length.
import fs from 'node:fs';

export function writeFrame(pipe: number, value: unknown): void {
  const body = Buffer.from(JSON.stringify(value));
  const head = Buffer.alloc(4);
  head.writeUInt32LE(body.length);
  fs.writeFileSync(pipe, Buffer.concat([head, body]));
}

function readExactly(pipe: number, length: number): Buffer | undefined {
  const bytes = Buffer.allocUnsafe(length);
  for (let filled = 0; filled < length; ) {
    const count = fs.readSync(pipe, bytes, filled, length - filled, null);
    if (!count) return undefined;
    filled += count;
  }
  return bytes;
}

/** Undefined once the other end has gone. */
export function readFrame<T>(pipe: number): T | undefined {
  const head = readExactly(pipe, 4);
  const body = head && readExactly(pipe, head.readUInt32LE());
  return body && JSON.parse(body.toString());
}
