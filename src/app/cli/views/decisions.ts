// Prints signed decisions, and the rejections and vetoes in force.
import { clip, counted, grouped, shortId } from '../../../core/index.ts';
import type { DecisionRow, HeldRow } from '../../api/commands/decisions.ts';
import type { ImportSummary } from '../../api/commands/exchange.ts';
import { inline, table } from '../terminal.ts';

const SHOWN_REASON = 100;

const tableOf = (headings: string[], rows: string[][]): string =>
  table(
    headings.map((heading) => ({ heading })),
    rows.map((row) => row.map(inline)),
  );

export function heldTable(rows: readonly HeldRow[]): string {
  if (!rows.length) return 'Nothing is rejected or vetoed.';
  return tableOf(
    ['id', 'outcome', 'rule', 'where', 'date', 'why'],
    rows.map(({ id, outcome, rule, path, line, at, by, reason }) => [
      shortId(id),
      outcome,
      rule,
      `${path}:${line}`,
      at.slice(0, 10),
      by ? `${reason} (${by})` : clip(reason.split('\n')[0] ?? '', SHOWN_REASON),
    ]),
  );
}

export function signedTable(rows: readonly DecisionRow[]): string {
  if (!rows.length) return 'Nothing has been signed.';
  return tableOf(
    ['decision', 'type', 'by', 'at', 'about'],
    rows.map(({ id, type, by, at, plan, count = 0, reason }) => [
      id.slice(0, 10),
      type,
      by,
      at,
      plan ?? `${counted(count, 'finding')}${reason ? ` (${reason})` : ''}`,
    ]),
  );
}

export function liftedText(rows: readonly HeldRow[]): string {
  const what = rows[0]?.outcome === 'vetoed' ? 'Forgot the veto on' : 'Withdrew the rejection of';
  return `${what} ${counted(rows.length, 'finding')}, with effect from the next \`remedy run\`.`;
}

export function importText({ imported, known, problems }: ImportSummary): string {
  const isUntrusted = problems.some((problem) => problem.includes('among the approvers'));
  return [
    ...problems.map(inline),
    ...(isUntrusted
      ? [
          "To trust a signer, put the line that their `remedy doctor` prints in the approvers file or in --signers' file.",
        ]
      : []),
    `Imported ${counted(imported, 'decision')}; ${grouped(known)} known already, ${grouped(problems.length)} refused.`,
  ].join('\n');
}
