import { stripVTControlCharacters } from 'node:util';
import { InputError, type Severity } from '../../../core/index.ts';
import { decodeText } from '../../../core/text/decode.ts';
import { readReport } from '../../../findings/reports/read.ts';
import type { Report } from '../../../findings/reports/report.ts';
import { readComments } from './comments.ts';
import { linesAt, type Remark } from './remark.ts';

const AUDIT_LINE = /^\s*(F-\d+)\s*\|(.*\b(?:sev|loc|act)=.*)$/;
const APPLIED_LINE = /^\s*~applied\s*\|\s*`?([^\s:`|]+)(?::(\d+))?/;
const FREE_TEXT = ['act', 'cause', 'gap', 'spec', 'test'];
const SEVERITIES: Record<string, Severity> = { B: 'error', M: 'error', m: 'warn', I: 'info' };

function auditRemark(label: string, rest: string, task: string | undefined): Remark {
  // The action is free text, so only a pipe before a known key divides fields.
  const parts = rest.split(/\|(?=\s*(?:sev|type|conf|loc|phase|src|route|act|cause|gap|spec|test)=)/);
  const fields = new Map<string, string>();
  for (const part of parts) {
    const [, key = '', value = ''] = /^\s*(\w+)=(.*)/.exec(part) ?? [];
    // Auditors often leave `act=` out of the last field.
    const [first = '', ...unnamed] = FREE_TEXT.includes(key) ? [value] : value.split('|');
    fields.set(key, first.trim());
    if (unnamed.length && !fields.has('act')) fields.set('act', unnamed.join('|').trim());
  }
  const message = fields.get('act');
  if (!message) throw new InputError(`the audit line ${label} has no act=`);
  const [, path = '', line] = /^`?([^\s:,#`—]*)(?::(\d+))?/.exec(fields.get('loc') ?? '') ?? [];
  const [cause, gap, spec, test] = ['cause', 'gap', 'spec', 'test'].map((key) => fields.get(key));
  return {
    tool: 'audit',
    rule: fields.get('type') || 'audit',
    severity: SEVERITIES[fields.get('sev') ?? ''] ?? 'warn',
    message,
    path: path === '-' ? '' : path,
    place: line ? linesAt(Number(line)) : undefined,
    fixes: [],
    label,
    task,
    annotations: { cause, gap, spec, test },
    wantsReopen: /^(ticket-reopen|code-fix)/.test(fields.get('route') ?? ''),
  };
}

/** An `~applied` line settles a finding only where it can mean no other. */
function setAsideApplied(remarks: readonly Remark[], text: string): void {
  const [, path, line] = APPLIED_LINE.exec(text) ?? [];
  const [remark, other] = remarks.filter(
    ({ path: own, place }) => own === path && (!line || (place?.kind === 'lines' && place.line === Number(line))),
  );
  if (remark && !other) remark.setAside = { outcome: 'excluded', reason: 'the audit says that it was applied' };
}

/** A later audit of a task takes the place of an earlier one, so a whole ticket can be given. */
function readAudit(lines: readonly string[]): Remark[] {
  let task: string | undefined;
  const byTask = new Map<string | undefined, Remark[]>([[task, []]]);
  for (const line of lines) {
    const [, label, rest] = AUDIT_LINE.exec(line) ?? [];
    if (label && rest) byTask.get(task)?.push(auditRemark(label, rest, task));
    else if (APPLIED_LINE.test(line)) setAsideApplied(byTask.get(task) ?? [], line);
    if (!/^\s*@audit\s/.test(line)) continue;
    task = /\btask=(\S+)/.exec(line)?.[1];
    if (task) byTask.set(task, []);
  }
  return [...byTask.values()].flat();
}

/** Audit lines, a Markdown list of review comments, or a report of any known format. */
export function readRemarks(
  name: string,
  bytes: Buffer,
  isFile: (written: string) => boolean,
): Report & { findings: Remark[] } {
  const text = decodeText(bytes);
  if (!text.trim()) return { findings: [] };
  const isMachineMade = /^\s*(\[\s*[{\]]|\{|<(?!!--)|diff |--- \S|Index: |From \w{40})|\0.?\0/.test(text);
  if (isMachineMade) return readReport(name, bytes);
  const lines = stripVTControlCharacters(text)
    .replaceAll('\0', '')
    .split(/\r?\n|\r/);
  try {
    if (lines.some((line) => AUDIT_LINE.test(line) || /^\s*@audit\s/.test(line))) return { findings: readAudit(lines) };
  } catch (error) {
    throw error instanceof InputError ? new InputError(`Cannot read ${name}: ${error.message}`) : error;
  }
  const findings = readComments(lines.join('\n'), isFile);
  return findings ? { findings } : readReport(name, bytes);
}
