// Reads the file that lists a series' repositories.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { grouped, InputError, messageOf } from '../../core/index.ts';
import { decodeText } from '../../core/text/decode.ts';
import { realPathOf } from '../../platform/files/tree.ts';
import { webAddressOf } from '../../platform/forges/locate.ts';

const MOST_REPOSITORIES = 50_000;
const MOST_BYTES = 2 ** 24;

export const isUrl = (entry: string): boolean => /^(https?|ssh|git|file):\/\/|^[\w.-]+@[\w.-]+:/.test(entry);

/** A repository has several URLs, and listed twice it would get each pull request from two campaigns. */
const identityOf = (entry: string): string => (isUrl(entry) && webAddressOf(entry)?.href) || entry;

/** One checkout's path or one URL a line, each once. `#` starts a comment, and a path is relative to the file. */
export function readRepositoryList(file: string): string[] {
  let text: string;
  try {
    if (fs.statSync(file).size > MOST_BYTES) throw new Error('it is too large for a list of repositories');
    text = decodeText(fs.readFileSync(file));
  } catch (error) {
    throw new InputError(`Cannot read ${file}: ${messageOf(error)}`);
  }
  const lines = text.split(/\r\n?|\n/).map((line) =>
    line
      .replace(/(^|\s)#.*/, '')
      .trim()
      .replace(/^"(.*)"$/, '$1'),
  );
  if (lines.filter(Boolean).length > MOST_REPOSITORIES)
    throw new InputError(`${file} lists more than ${grouped(MOST_REPOSITORIES)} repositories`);
  const entries = lines.flatMap((entry, index) => {
    if (/^https?:\/\/[^/]*@|:\/\/[^/]*:[^/]*@/.test(entry))
      throw new InputError(`Line ${index + 1} of ${file} holds a password or token. Put that in the environment.`);
    if (/[\p{Cc}\ufffd]/u.test(entry))
      throw new InputError(`Line ${index + 1} of ${file} is not one path or URL in UTF-8`);
    if (!entry || isUrl(entry)) return entry || [];
    const written = entry.replaceAll('\\', '/').replace(/^~(?=\/)/, os.homedir());
    return realPathOf(path.resolve(path.dirname(file), written));
  });
  if (!entries.length) throw new InputError(`${file} lists no repository`);
  return Array.from(Map.groupBy(entries, identityOf).values(), ([first]) => first as string);
}
