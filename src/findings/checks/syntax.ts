import type { FileChange } from '../../core/index.ts';
import { type Dialect, dialectsOf, type SyntaxFault } from '../../platform/parsers/syntax/dialects.ts';
import { parseAll } from '../../platform/parsers/syntax/pool.ts';
import type { CheckFinding } from './check.ts';
import type { Delta } from './delta.ts';
import { redact } from './secrets.ts';

function findingOf(path: string, { message, line }: SyntaxFault): CheckFinding {
  return { rule: 'syntax', message: redact(message), severity: 'error', path, line, text: '' };
}

/** A file that fails its strictest dialect. It is introduced unless the old file failed every dialect that this one does. */
async function isIntroduced({ path, newPath = path, before, after }: FileChange): Promise<boolean> {
  const fails = async (name: string, dialect: Dialect, bytes: Buffer): Promise<boolean> =>
    (await parseAll([{ path: name, dialect, bytes }]))[0] !== undefined;
  for (const dialect of dialectsOf(newPath)) {
    // Nothing says that the reader of a new JSON file refuses comments.
    if (!before && dialect === 'json') continue;
    if (before?.bytes.length && (await fails(path, dialect, before.bytes))) continue;
    return !!after && (await fails(newPath, dialect, after.bytes));
  }
  return false;
}

/**
 * Syntax errors in the changed files. A parser stops at the first, so a file that it could not read before the change
 * is legacy as a whole: it may be in a dialect that the parser does not know.
 */
export async function syntaxDelta(changes: readonly FileChange[]): Promise<Delta> {
  const sources = changes.flatMap((change) => {
    const path = change.newPath ?? change.path;
    const [dialect] = dialectsOf(path);
    return dialect && change.after ? [{ change, path, dialect, bytes: change.after.bytes }] : [];
  });
  const faults = await parseAll(sources.map(({ path, dialect, bytes }) => ({ path, dialect, bytes })));
  const delta: Delta = { introduced: [], legacy: [], resolved: [] };
  for (const [index, { change, path, dialect, bytes }] of sources.entries()) {
    const fault = faults[index];
    if (!fault) continue;
    if (await isIntroduced(change)) delta.introduced.push(findingOf(path, fault));
    // JSON with comments is no error, not even an old one.
    else if (dialect !== 'json' || (await parseAll([{ path, dialect: 'jsonc', bytes }]))[0])
      delta.legacy.push(findingOf(path, fault));
  }
  return delta;
}
