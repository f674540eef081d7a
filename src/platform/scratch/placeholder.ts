// Fills in `{files}` in a user's command.
import path from 'node:path';
import picomatch from 'picomatch';
import type { Command } from '../../core/index.ts';

const PLACEHOLDER = /(["']?)(?<!\$)\{files(?::((?:[^{}]|\{[^{}]*\})+))?\}\1/g;
// Linux allows 128 KiB in the one argument of `sh -c`, and npx quotes the names again for a shell of its own.
const BATCH_BYTES = 60_000;

export const quoted = (word: string): string => `'${word.replaceAll("'", "'\\''")}'`;

export const takesFiles = ({ run }: Command): boolean => run.search(PLACEHOLDER) >= 0;

/** The files of a check: not only the changed ones, since a change can cause an error in another of their kind. */
export function filesLike(changed: readonly string[], all: readonly string[], { run }: Command): string[] {
  const hasGlob = [...run.matchAll(PLACEHOLDER)][0]?.[2] !== undefined;
  const kinds = new Set(changed.map((file) => path.extname(file)));
  kinds.delete('');
  return [...new Set([...changed, ...all.filter((file) => hasGlob || kinds.has(path.extname(file)))])].sort();
}

/**
 * The commands that cover these files: `{files}` becomes those below the command's folder, and `{files:GLOB}` those of
 * them that match. None where no file is left; the command itself where it has no placeholder.
 */
export function commandsFor(command: Command, files: readonly string[]): Command[] {
  const placeholders = [...command.run.matchAll(PLACEHOLDER)];
  if (!placeholders.length) return [command];
  const glob = placeholders[0]?.[2];
  const matches = glob ? picomatch(glob, { dot: true, basename: !glob.includes('/') }) : () => true;
  const batches: string[][] = [];
  let room = 0;
  for (const file of files) {
    const name = path.relative(command.cwd, file);
    if (name.startsWith('../') || !matches(name)) continue;
    // A tool would take these for an option or a file of arguments.
    const word = quoted(/^[-@+]/.test(name) ? `./${name}` : name);
    const size = (Buffer.byteLength(word) + 1) * placeholders.length;
    if (size > room) {
      batches.push([]);
      room = BATCH_BYTES;
    }
    batches.at(-1)?.push(word);
    room -= size;
  }
  return batches.map((words) => ({ ...command, run: command.run.replace(PLACEHOLDER, () => words.join(' ')) }));
}
