import { shortId } from '../../../core/model/ids.ts';
import { counted } from '../../../core/words.ts';
import type { FindingRow } from '../../api/queries/findings.ts';
import type { FindingDetail, Shown } from '../../api/queries/show.ts';
import { indent, inline, paint, printable, table } from '../terminal.ts';
import { patchText } from './patch.ts';

export function findingTable(rows: readonly FindingRow[]): string {
  if (!rows.length) return 'No findings match.';
  return table(
    ['id', 'outcome', 'where', 'rule', 'reason or message'].map((heading) => ({ heading })),
    rows.map((row) =>
      [
        shortId(row.findingId),
        row.outcome,
        `${row.path}:${row.line}`,
        row.rule,
        row.reason?.split('\n', 1)[0] ?? row.message,
      ].map(inline),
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
