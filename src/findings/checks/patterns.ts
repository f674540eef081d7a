import { type FileChange, type FileState, Lines } from '../../core/index.ts';
import { type CheckFinding, siteOf } from './check.ts';
import { compare, type Delta } from './delta.ts';
import { secretsIn } from './secrets.ts';

// A row of equals signs is left out, since it also underlines headings.
const CONFLICT_MARKER = /^(?:<{7}|>{7}|\|{7})(?= |\r?$)/gm;

function findingsIn(path: string, file: FileState | null): CheckFinding[] {
  if (!file) return [];
  const text = file.bytes.toString('latin1');
  const markers = /<{7}|>{7}|\|{7}/.test(text) ? [...text.matchAll(CONFLICT_MARKER)] : [];
  const secrets = secretsIn(text);
  if (!markers.length && !secrets.length) return [];
  const lines = new Lines(file.bytes);
  const at = (rule: string, message: string, start: number, end: number): CheckFinding => ({
    rule,
    message,
    severity: 'error',
    path,
    ...siteOf(lines, { start, end }),
  });
  return [
    ...markers.map(({ index }) => at('conflict-marker', 'a merge conflict marker', index, index + 7)),
    ...secrets.map(({ kind, start, end }) => at('secret', `what looks like ${kind}`, start, end)),
  ];
}

/** Secrets and conflict markers in the changed files. The old bytes are read only where the new ones hold any. */
export function patternDelta(changes: readonly FileChange[]): Delta {
  const found = changes.map(({ path, newPath, after }) => findingsIn(newPath ?? path, after));
  const flagged = changes.filter((_, index) => found[index]?.length);
  return compare(
    flagged.flatMap(({ path, before }) => findingsIn(path, before)),
    found.flat(),
    flagged,
  );
}
