import { counted } from '../../../core/words.ts';
import { changesSince } from '../../api/queries/changes.ts';
import type { FindingRow } from '../../api/queries/findings.ts';
import type { Session } from '../session.ts';
import { patchText } from './patch.ts';
import { findingTable } from './records.ts';

const section = (title: string, rows: FindingRow[]): string[] =>
  rows.length ? [`${counted(rows.length, 'fix')} ${title}:\n${findingTable(rows)}`] : [];

/** Prints what differs between a version of a plan and one that the person saw. */
export function printChanges(session: Session, token: string, since: string): void {
  const changes = changesSince(session.project, token, since);
  const { left, changed, shifted, diff } = changes;
  session.print(changes, () => {
    const sections = [
      ...section('left the plan', left),
      ...section('changed or came in', changed),
      shifted && `${counted(shifted, 'fix')} only moved, with the same lines around.`,
      diff && patchText(diff),
    ];
    return sections.filter(Boolean).join('\n\n') || `No fix differs from ${since}.`;
  });
}
