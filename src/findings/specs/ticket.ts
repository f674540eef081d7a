// Reads one task's ticket, in any of the dialects that the templates have had.
import path from 'node:path';
import { type Line, type Page, type Section, type Span, titleOf } from './page.ts';
import { Table } from './table.ts';

export const BOXES = { TODO: '[ ]', IN_PROGRESS: '[~]', DONE: '[x]', BLOCKED: '[!]' } as const;
export type Status = keyof typeof BOXES;

export const TICKET_PATH = /^tasks\/[^/]+\/(?:.*\/)?[^/]*\.task-(\d+)\.md$/;

/** TSK-7 and TSK-07 are one task. */
const taskId = (digits: string): string => `TSK-${String(Number(digits)).padStart(2, '0')}`;

export function taskIdsIn(text: string): string[] {
  return [...new Set([...text.matchAll(/\bTSK-(\d+)\b/gi)].map((match) => taskId(match[1] as string)))];
}

/** What the box and the word of a status each say. */
function statusesIn(text: string): Status[] {
  const all = Object.keys(BOXES) as Status[];
  const word = /\b(TODO|IN[_ ]PROGRESS|DONE|BLOCKED)\b/i.exec(text)?.[1]?.toUpperCase().replace(' ', '_');
  const byBox = all.find((status) => text.toLowerCase().includes(BOXES[status]));
  return [...new Set([byBox, word as Status | undefined])].filter((status) => status !== undefined);
}

/** Undefined where there is none, or where box and word disagree. */
export function statusIn(text: string): Status | undefined {
  const [status, other] = statusesIn(text);
  return other ? undefined : status;
}

/** A `**Key:** value` of the Meta section. The span is the value's. */
export interface Field extends Span {
  line: Line;
  value: string;
}

export type Phase = { id: string; kind: string; files: string[]; line: Line };

export interface Round extends Section {
  number: number;
}

const KEY = /\*\*([A-Z][\w -]{1,30}?)(?::\*\*|\*\*:|:\\\*\\\*)/gi;

/** Several fields may share a line, with a pipe between them or with the next bullet glued on. */
function fieldsOf(lines: readonly Line[]): Map<string, Field> {
  const fields = new Map<string, Field>();
  for (const line of lines) {
    const keys = [...line.text.matchAll(KEY)];
    keys.forEach((key, index) => {
      const from = key.index + key[0].length;
      const next = keys[index + 1]?.index;
      const raw = (line.text.slice(from, next).split(/<!--| \| /)[0] as string).trimEnd();
      const value = (next === undefined ? raw : raw.replace(/[-|]$/, '')).trim();
      const start = line.start + from + raw.indexOf(value);
      const name = (key[1] as string).toLowerCase();
      if (!fields.has(name)) fields.set(name, { line, value, start, end: start + value.length });
    });
  }
  return fields;
}

/** A bullet's line and the lines nested under it. */
export function bulletAt(page: Page, line: Line): Line[] {
  let end = line.number;
  while (/^\s+\S/.test(page.lines[end]?.text ?? '')) end++;
  return page.lines.slice(line.number - 1, end);
}

function filesUnder(page: Page, lines: readonly Line[], key: RegExp): string[] {
  return lines
    .filter(({ text }) => key.test(text))
    .flatMap((line) => bulletAt(page, line))
    .flatMap(({ text }) => [...text.matchAll(/`([^`\s*{}<>]+\.\w+)`/g)].map((match) => match[1] as string));
}

const TARGETS = /^[-*] \*\*Target( Files?)?:/;
const TEST_TARGETS = /^[-*] \*\*Target Test Files?:/;

export class Ticket {
  readonly page: Page;
  readonly path: string;
  readonly id: string;
  readonly scope: string;
  readonly title: string;
  readonly meta?: Section;
  readonly log?: Section;
  readonly status?: Status;
  readonly dependencies: string[];
  private readonly fields: Map<string, Field>;

  constructor(page: Page) {
    this.page = page;
    this.path = page.path;
    this.scope = page.path.split('/')[1] as string;
    this.meta = page.section(/^Meta\b/i);
    this.log = page.section(/^Execution Log\b/i);
    this.fields = fieldsOf(this.meta?.lines ?? []);
    const heading = page.prose.find(({ level }) => level === 1)?.text ?? '';
    this.id = taskIdsIn(this.field('task-id')?.value ?? '')[0] ?? taskId(TICKET_PATH.exec(page.path)?.[1] as string);
    this.title = heading.replace(/^#\s+(Task:\s*)?(TSK-\d+\s*[—–:-]?\s*)?/, '').trim() || path.basename(page.path);
    this.status = statusIn(this.field('status')?.value ?? '');
    // What follows in brackets is prose, which may name other tasks.
    this.dependencies = taskIdsIn(this.field('dependencies', 'deps')?.value.replace(/\([^()]*\)/g, '') ?? '');
  }

  field(...names: string[]): Field | undefined {
    return names.map((name) => this.fields.get(name)).find(Boolean);
  }

  /** Whether its status says two things, as `[ ] DONE` does. */
  get contradictsItself(): boolean {
    return statusesIn(this.field('status')?.value ?? '').length > 1;
  }

  get reopens(): number {
    return Number.parseInt(this.field('reopens')?.value.replaceAll('`', '') ?? '', 10) || 0;
  }

  get overview(): Table | undefined {
    const section = this.page.section(/^Phases Overview$/i) ?? this.page.section(/^Phases$/i);
    return Table.find(this.page, section?.lines, 'kind')?.withLast('status');
  }

  /** The rows of the Phases Overview. */
  get listedPhases(): { id: string; isDone: boolean }[] {
    const rows = this.overview?.rows ?? [];
    return rows.map((row) => ({ id: row.cells[0]?.text ?? '', isDone: /\[x\]/i.test(row.line.text) }));
  }

  get rounds(): Round[] {
    return (this.log?.lines ?? []).flatMap((line) => {
      const number = line.level && /^Round (\d+)/i.exec(titleOf(line))?.[1];
      return number ? [{ ...this.page.sectionAt(line), number: Number(number) }] : [];
    });
  }

  /** The phases that have a block of their own, and the test files of a ticket that has no phases. */
  get phases(): Phase[] {
    const { page, meta } = this;
    const blocks = page.prose.flatMap((line): Phase[] => {
      const [, id, kind] = (line.level && /^(?:Phase )?(P\d+)\s*[—–-]\s*(\w+)/.exec(titleOf(line))) || [];
      return id && kind ? [{ id, kind, line, files: filesUnder(page, page.sectionAt(line).lines, TARGETS) }] : [];
    });
    const inMeta = (kind: string, key: RegExp): Phase[] =>
      meta ? [{ id: '', kind, line: meta.heading, files: filesUnder(page, meta.lines, key) }] : [];
    return [...inMeta('impl', TARGETS), ...inMeta('test', TEST_TARGETS), ...blocks].filter(({ files }) => files.length);
  }

  /** The line of a blocker that no later line resolves. */
  get openBlocker(): Line | undefined {
    const marks = (this.log?.lines ?? []).filter(({ text }) => /🛑.*BLOCKED|✅.*RESOLVED/u.test(text));
    const blockers = marks.filter(({ text }) => !/✅.*RESOLVED/u.test(text));
    return blockers.length * 2 > marks.length || blockers.at(-1) === marks.at(-1) ? blockers.at(-1) : undefined;
  }

  /** The lines that say which specs it implements. */
  get specReferences(): Line[] {
    const field = this.field('spec references', 'spec');
    return field ? bulletAt(this.page, field.line) : [];
  }
}
