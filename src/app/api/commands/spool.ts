// Copies a campaign's reports into Remedy's home.
import fs from 'node:fs';
import path from 'node:path';
import type { SpooledReport } from '../../../core/index.ts';
import { codeOf, InputError, LIMITS, mebibytes, messageOf, SetupError } from '../../../core/index.ts';

/** A report's path, or its content with a name for messages. */
export type ReportInput = string | { name: string; content: string | Uint8Array | AsyncIterable<Uint8Array> };

const CAUSES: Record<string, string> = {
  ENOENT: 'there is no such file',
  EISDIR: 'it is a folder',
  EACCES: 'permission is denied',
};

const tooLarge = (): Error => new Error(`it is larger than ${mebibytes(LIMITS.reportBytes)}`);

type Chunk = string | Uint8Array;
async function* limited(chunks: AsyncIterable<Chunk> | Iterable<Chunk>): AsyncGenerator<Chunk> {
  let total = 0;
  for await (const chunk of chunks) {
    total += Buffer.byteLength(chunk);
    if (total > LIMITS.reportBytes) throw tooLarge();
    yield chunk;
  }
}

/** Returns when the report was written, where that is known. */
async function copy(input: ReportInput, directory: string, to: string): Promise<number | undefined> {
  const save = (chunks: Parameters<typeof limited>[0]): Promise<void> =>
    fs.promises.writeFile(to, limited(chunks), { flush: true });
  if (typeof input !== 'string') {
    const { content } = input;
    await save(typeof content === 'string' || content instanceof Uint8Array ? [content] : content);
    // Standard input that is redirected from a file has that file's date.
    const { fd } = content as { fd?: unknown };
    const stats = fd === 0 ? fs.fstatSync(fd) : undefined;
    return stats?.isFile() ? stats.mtimeMs : undefined;
  }
  const from = path.resolve(directory, input);
  const stats = fs.statSync(from);
  if (stats.size > LIMITS.reportBytes) throw tooLarge();
  await save(fs.createReadStream(from, { highWaterMark: 2 ** 22 }));
  return stats.isFile() ? stats.mtimeMs : undefined;
}

/** Copies the reports to where the engine reads them, so that a campaign does not depend on a pipe or a file that may go. */
export async function spoolReports(inputs: ReportInput[], directory: string, folder: string): Promise<SpooledReport[]> {
  const spooled: SpooledReport[] = [];
  for (const input of inputs) {
    const name = typeof input === 'string' ? input : input.name;
    const file = path.join(folder, String(spooled.length));
    try {
      fs.mkdirSync(folder, { recursive: true });
      spooled.push({ name, file, writtenAt: await copy(input, directory, file) });
    } catch (error) {
      const { path: failed = '', syscall } = error as NodeJS.ErrnoException;
      if (syscall === 'write' || syscall === 'fsync' || syscall === 'mkdir' || failed === file)
        throw new SetupError(`Cannot keep a copy of ${name} under REMEDY_HOME: ${messageOf(error)}`);
      throw new InputError(`Cannot read ${name}: ${CAUSES[codeOf(error) ?? ''] ?? messageOf(error)}`);
    }
  }
  return spooled;
}
