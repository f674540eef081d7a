import fs from 'node:fs';
import { promisify } from 'node:util';

const fsync = promisify(fs.fsync);
const close = promisify(fs.close);

/** Off the main thread: the last close of a replaced file frees its blocks, which takes longer than its rename. */
export async function closeAll(descriptors: readonly number[]): Promise<void> {
  await Promise.all(descriptors.map((descriptor) => close(descriptor)));
}

/** Makes the files durable and closes them. Started together, the syncs share the file system's commits. */
export async function flush(descriptors: readonly number[]): Promise<void> {
  const results = await Promise.allSettled(descriptors.map((descriptor) => fsync(descriptor)));
  for (const descriptor of descriptors) fs.closeSync(descriptor);
  for (const result of results) if (result.status === 'rejected') throw result.reason;
}
