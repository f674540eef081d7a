// Prints findings, plans and patches.
import { counted, shortId } from '../../../core/index.ts';
import { changesSince } from '../../api/queries/changes.ts';
import type { FindingRow } from '../../api/queries/findings.ts';
import type { FindingDetail, Shown } from '../../api/queries/show.ts';
import type { Session } from '../session.ts';
import { indent, inline, paint, printable, type Style, table } from '../terminal.ts';

export function findingTable(rows: readonly FindingRow[]): string {
  if (!rows.length) return 'No findings match.';
  return table(
    ['id', 'outcome', 'where', 'rule', 'reason or message'].map((heading) => ({ heading })),
    rows.map(({ findingId, outcome, path, line, rule, reason, message }) =>
      [shortId(findingId), outcome, `${path}:${line}`, rule, reason?.split('\n', 1)[0] ?? message].map(inline),
    ),
  );
}

/** @param only the one remediation to show */
export function findingText({ finding, corrections, ...detail }: FindingDetail, only?: string): string {
  const about = [
    paint('bold', inline(finding.id)),
    inline(`${finding.assertion.document}:${detail.line}  ${finding.severity}  ${finding.category} (${detail.tool})`),
    printable(detail.message),
    printable(
      `${detail.outcome} in campaign ${detail.campaign}${detail.reason ? `: ${detail.reason}` : ''}`,
    ).replaceAll('\n', '\n  | '),
  ];
  const shown = corrections.filter(({ remediation }) => !only || remediation.id === only);
  const fixes = shown.map(({ safety, title, remediation: { id, status, diff, approval } }) => {
    const facts = [status, safety, approval && `approved by ${approval.by}`, title].filter(Boolean).join(', ');
    return `${paint('bold', inline(id))}  ${inline(facts)}\n${indent(patchText(diff))}`;
  });
  return [about.join('\n'), ...fixes].join('\n\n');
}

export function planText({ token, current, files, settings }: Extract<Shown, { kind: 'plan' }>['record']): string {
  const checks = settings.checks.map(({ run }) => `Check: ${inline(run)}`);
  const gates = settings.gates.map(({ run }) => `Gate: ${inline(run)}`);
  const heading = `${token} (${current ? 'current' : 'out of date'}) binds ${counted(files.length, 'file')}:`;
  return [heading, ...files.map(([path]) => indent(inline(path))), ...checks, ...gates].join('\n');
}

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

function styleOf(line: string, inHunk: boolean): Style | undefined {
  if (line.startsWith('@@')) return 'cyan';
  if (!inHunk) return 'bold';
  return line.startsWith('+') ? 'green' : line.startsWith('-') ? 'red' : undefined;
}

/** A patch for reading. Unlike the patch itself, it shows control characters, and the CR of a changed line. */
export function patchText(patch: string): string {
  let inHunk = false;
  return patch
    .replace(/\n$/, '')
    .split('\n')
    .map((line) => {
      inHunk = line.startsWith('@@') || (inHunk && !line.startsWith('diff '));
      const style = styleOf(line, inHunk);
      const text = printable(line.replace(/\r$/, style ? '^M' : ''));
      return style ? paint(style, text) : text;
    })
    .join('\n');
}
