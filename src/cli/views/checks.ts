import { type CheckSummary, findingText } from '../../contracts/checks.js';
import { counted, grouped } from '../../contracts/words.js';
import type { Session } from '../session.js';
import { indent, inline } from '../terminal.js';

const SHOWN_RESOLVED = 5;

/** For each check: how many old findings remain, and those that the fixes resolve. */
export function checksText(session: Session, checks: readonly CheckSummary[]): string {
  return checks
    .flatMap(({ check, legacyCount, resolvedCount, resolved, listing }) => {
      const lines = resolved.slice(0, SHOWN_RESOLVED).map((finding) => inline(`resolved ${findingText(finding)}`));
      const rest = listing ? session.commandLine('show', listing) : session.commandLine('status', '--json');
      if (resolvedCount > lines.length) lines.push(`${grouped(resolvedCount - lines.length)} more: ${rest}`);
      const counts = `${counted(legacyCount, 'legacy finding')}, ${grouped(resolvedCount)} resolved`;
      return [`The ${inline(check)}: ${counts}`, ...lines.map((line) => indent(line))];
    })
    .join('\n');
}
