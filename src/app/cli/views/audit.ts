// Prints the documentation audit's findings, and what was not analysed.
import { type Coverage, compact, counted } from '../../../core/index.ts';
import type { AuditedFinding, AuditResult } from '../../api/queries/audit.ts';
import { inline, paint } from '../terminal.ts';

function findingText({ record, line, message, reason, replacement }: AuditedFinding): string {
  const { assertion, category, severity, routing } = record;
  const label = paint(reason ? 'dim' : severity === 'error' ? 'red' : 'yellow', category);
  const next = reason ? `${routing}: ${reason}` : replacement && `${assertion.key} -> ${replacement}`;
  return `${inline(assertion.document)}:${line}  ${label}  ${inline(message)}${next ? `\n  ${inline(next)}` : ''}`;
}

export function auditText({ findings }: AuditResult, fixCommand: string): string {
  const fixable = findings.filter(({ replacement }) => replacement).length;
  const byRoute = Map.groupBy(findings, ({ record }) => record.routing);
  const routes = Array.from(byRoute, ([name, all]) => `${all.length} ${name}`);
  const total = findings.length ? `\n${counted(findings.length, 'finding')}: ${routes.join(', ')}.` : 'No findings.';
  const next = fixable && `\`${fixCommand}\` proposes ${counted(fixable, 'fix')}.`;
  return compact([...findings.map(findingText), total, next]).join('\n');
}

export const coverageText = (coverage: readonly Coverage[]): string =>
  coverage.map(({ scope, status, reason }) => inline(`${status.padEnd(12)}  ${scope}  ${reason}`)).join('\n');

/** Coverage in a few lines. */
export function gapsText([checked, ...gaps]: readonly Coverage[]): string {
  const partial = new Set(gaps.filter(({ status }) => status === 'partial').map(({ scope }) => scope));
  const lines = [
    `Checked ${checked?.reason}.`,
    ...gaps.filter(({ status }) => status !== 'partial').map(({ reason }) => `Not analysed: ${reason}`),
    ...(partial.size ? [`Analysed in part: ${counted(partial.size, 'document')}; --coverage says why.`] : []),
  ];
  return paint('dim', lines.map(inline).join('\n'), process.stderr);
}
