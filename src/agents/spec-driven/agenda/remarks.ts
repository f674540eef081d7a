// Reads what `sdd fix` is given: audit lines, a list of review comments, or a report.
import { stripVTControlCharacters } from 'node:util';
import { type Annotations, InputError, type IsFile, type Severity } from '../../../core/index.ts';
import { decodeText } from '../../../core/text/decode.ts';
import { linePosition } from '../../../findings/reports/producers.ts';
import { readReport } from '../../../findings/reports/read.ts';
import type { Counting, Place, Report, ReportedFinding } from '../../../findings/reports/report.ts';
import { taskIdsIn } from '../../../findings/specs/ticket.ts';
import type { MarkdownNode } from '../../../platform/parsers/markdown/parse.ts';
import { childrenOf, descendants, parseMarkdown, rangeOf } from '../../../platform/parsers/markdown/parse.ts';

/** A finding with what an audit or a reviewer said beside it. */
export interface Remark extends ReportedFinding {
  label?: string;
  annotations?: Annotations;
  /** The task that it was said about. */
  task?: string;
  /** Whether its author asks for the task to be reopened, wherever the fault shows. */
  wantsReopen?: boolean;
}

const COUNTING: Counting = { unit: 'utf16', countsBom: false };

export const linesAt = (line: number, endLine?: number): Place => linePosition(COUNTING, line, undefined, endLine);

const KEYS: Record<string, keyof Annotations> = {
  cause: 'cause',
  'root cause': 'cause',
  gap: 'gap',
  'spec gap': 'gap',
  spec: 'spec',
  'spec file': 'specFile',
  test: 'test',
  'test file': 'testFile',
  note: 'note',
};

const LINE = /^[`*]*(?::|#L|,?\s+\(?(?:lines?\s+|L))(\d+)(?:[-–]L?(\d+))?(?::\d+)?\)?/i;
const WORD = /`([^`\n]+?)(?=(?::|#L)\d|`)|[^\s`*()[\]<>"',:#;]+/g;

interface Location {
  path: string;
  line?: number;
  endLine?: number;
  /** The text without it, where the text began with it. */
  rest: string;
}

/** The first file that a text names; failing that, the first word that is written like a place in one. */
function locate(text: string, isFile: (written: string) => boolean): Location | undefined {
  let guess: Location | undefined;
  for (const match of text.matchAll(WORD)) {
    const path = (match[1] ?? match[0])
      .replace(/[.?!]+$/, '')
      .replaceAll('\\_', '_')
      .replaceAll('\\', '/');
    const after = text.slice(match.index + match[0].length);
    const [suffix = '', line, endLine] = LINE.exec(after.slice(0, 40)) ?? [];
    const leads = /^[\s`*[]*$/.test(text.slice(0, match.index));
    const exists = /[./]/.test(path) && isFile(path);
    if (!exists && (guess || !/\.\w+$/.test(path) || !(line || path.includes('/')))) continue;
    const rest = leads ? after.slice(suffix.length).replace(/^[`*]*(\]\([^)]*\))?\**[\s:—–-]*/, '') : text;
    const found = { path, line: Number(line) || undefined, endLine: Number(endLine) || undefined, rest: rest || text };
    // A place that leads the comment is its subject, even when misspelt.
    if (exists || leads) return found;
    guess = found;
  }
  return guess;
}

/** One finding for each item of a top-level list. Undefined when the text has no list. */
export function readComments(text: string, isFile: (written: string) => boolean): Remark[] | undefined {
  // The source and not the rendered text, in which `__tests__` would lose its underscores.
  const sourceOf = (node: MarkdownNode): string => text.slice(rangeOf(node).start, rangeOf(node).end);
  const remarkOf = (item: MarkdownNode, heading: string): Remark => {
    const annotations: Annotations = {};
    const sentences: string[] = [];
    let suggestion: string | undefined;
    for (const node of descendants(item)) {
      if (node.type === 'code' && node.lang === 'suggestion') suggestion = node.value;
      else if (node.type === 'code') sentences.push(node.value);
      if (node.type !== 'paragraph') continue;
      for (const line of sourceOf(node).split('\n')) {
        const [, name = '', value = ''] = /^[\s*]*([a-z ]+)\**:\**\s*(.+)/i.exec(line) ?? [];
        const key = sentences.length && Object.hasOwn(KEYS, name.toLowerCase()) && KEYS[name.toLowerCase()];
        if (key) annotations[key] = key.endsWith('File') ? value.replaceAll('`', '').trim() : value.trim();
        else sentences.push(line.trim().replace(/^\[ \] /, ''));
      }
    }
    // A reopened task takes no edit, so its executor is told of it.
    if (suggestion) annotations.note ??= `the reviewer suggests: ${suggestion}`;
    const said = sentences.join(' ').replace(/\s+/g, ' ');
    const own = locate(said, isFile);
    const [, under, underEnd] = /^(?:lines?\s+|L)(\d+)(?:[-–](\d+))?/i.exec(said) ?? [];
    const above = locate(heading, isFile);
    const { path = '', line, endLine } = own && (own.line || !above) ? own : (above ?? own ?? {});
    const first = line ?? (Number(under) || undefined);
    const place = first ? linesAt(first, endLine ?? (Number(underEnd) || undefined)) : undefined;
    const edits = place && suggestion !== undefined ? [{ place, text: suggestion }] : [];
    return {
      tool: 'review',
      rule: 'comment',
      severity: 'warn',
      message: own?.path === path ? own.rest : said,
      path,
      place,
      fixes: edits.length ? [{ safety: 'safe', title: "Take the reviewer's suggestion", edits }] : [],
      annotations,
      task: taskIdsIn(said)[0],
      wantsReopen: !path,
    };
  };

  let heading = '';
  let remarks: Remark[] | undefined;
  for (const node of childrenOf(parseMarkdown(text))) {
    if (node.type === 'heading') heading = sourceOf(node).replace(/^#+\s*/, '');
    if (node.type !== 'list') continue;
    remarks ??= [];
    for (const item of childrenOf(node)) {
      const isResolved = item.type === 'listItem' && item.checked;
      if (!isResolved && childrenOf(item).length) remarks.push(remarkOf(item, heading));
    }
  }
  return remarks;
}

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
export function readRemarks(name: string, bytes: Buffer, isFile: IsFile): Report & { findings: Remark[] } {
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
