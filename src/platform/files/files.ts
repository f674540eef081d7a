import fs from 'node:fs';
import { codeOf, type FileState, FixError, LIMITS, mebibytes, messageOf } from '../../core/index.ts';

export interface DiskFile extends FileState {
  stats: fs.Stats;
}

const { O_RDONLY, O_NOFOLLOW, O_NONBLOCK } = fs.constants;

export const isAbsent = (error: unknown): boolean => codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR';

/** A file that was read and is still open. */
export interface OpenFile extends DiskFile {
  descriptor: number;
}

export function readOpenFile(descriptor: number): OpenFile {
  const stats = fs.fstatSync(descriptor);
  if (!stats.isFile()) throw new FixError('refused', 'it is not a regular file');
  if (stats.size > LIMITS.fileBytes) throw new FixError('refused', `it is larger than ${mebibytes(LIMITS.fileBytes)}`);
  const buffer = Buffer.allocUnsafe(stats.size);
  const bytes = buffer.subarray(0, fs.readSync(descriptor, buffer, 0, stats.size, 0));
  return { bytes, mode: stats.mode & 0o7777, stats, descriptor };
}

/** A regular file's bytes and mode; null if nothing is there. Anything else at the path is refused. */
export function readDiskFile(file: string): DiskFile | null {
  const opened = openDiskFile(file);
  if (opened) fs.closeSync(opened.descriptor);
  return opened && { bytes: opened.bytes, mode: opened.mode, stats: opened.stats };
}

/** The same, left open for the caller to close. */
export function openDiskFile(file: string): OpenFile | null {
  let descriptor: number;
  try {
    // Without O_NONBLOCK, opening a named pipe would wait for a writer.
    descriptor = fs.openSync(file, O_RDONLY | O_NOFOLLOW | O_NONBLOCK);
  } catch (error) {
    if (isAbsent(error)) return null;
    if (codeOf(error) === 'ELOOP') throw new FixError('refused', 'it is a symbolic link');
    throw new FixError('refused', `it cannot be read (${messageOf(error)})`);
  }
  try {
    return readOpenFile(descriptor);
  } catch (error) {
    fs.closeSync(descriptor);
    throw error;
  }
}
