// Works out the edits that make trackers and the root index agree with tickets.
import path from 'node:path';
import { Page, plain, type TextEdit } from './page.ts';
import { type Row, tableText } from './table.ts';
import { BOXES, type Status, statusIn, type Ticket } from './ticket.ts';
import { bare, type SpecTree, trackerPath } from './tree.ts';

/** Edits of text, and the files among them that do not exist yet. */
export type TextChange = { edits: TextEdit[]; creates?: string[] };

/** Changes as one. What several of them share is taken once. */
export function joined(changes: readonly (TextChange | undefined)[]): TextChange {
  const distinct = [...new Set(changes)];
  const creates = distinct.flatMap((change) => change?.creates ?? []);
  return { edits: distinct.flatMap((change) => change?.edits ?? []), creates: creates.length ? creates : undefined };
}

/** What a ticket's row is to say. */
export type Entry = { ticket: Ticket; status: Status; reopens?: number };

const COLUMNS = ['Task-ID', 'Title', 'Module', 'Dependencies', 'Status', 'Reopens'];

const statusCell = (status: Status): string => `\`${BOXES[status]}\` ${status}`;

function cellsOf({ ticket, status, reopens = ticket.reopens }: Entry): Record<string, string> {
  return {
    'task-id': `[${ticket.id}](${path.posix.relative(`tasks/${ticket.scope}`, ticket.path).replaceAll(' ', '%20')})`,
    title: plain(ticket.title),
    module: plain(bare(ticket.field('module')?.value)) || 'N/A',
    dependencies: ticket.dependencies.join(', ') || 'None',
    status: statusCell(status),
    reopens: String(reopens),
  };
}

function addedRows(tree: SpecTree, scope: string, entries: readonly Entry[]): TextChange {
  const rows = entries.map(cellsOf);
  const table = tree.tracker(scope)?.table;
  if (table) return { edits: [table.add(rows)] };
  const file = trackerPath(scope);
  const cells = rows.map((row) => COLUMNS.map((column) => row[column.toLowerCase()] as string));
  const section = ['', '## Tracker', '', ...tableText(COLUMNS, cells), ''];
  const page = tree.page(file);
  if (page) return { edits: [page.insertAfter({ start: 0, end: page.text.length }, section)] };
  const created = new Page(file, '').replace({ start: 0, end: 0 }, [`# Tasks: ${scope}`, ...section].join('\n'));
  return { edits: [created], creates: [file] };
}

/** What makes each ticket's row say its entry. The rows that one tracker lacks are one edit, which they share. */
export function rowChanges(tree: SpecTree, entries: readonly Entry[]): Map<Ticket, TextChange> {
  const changes = new Map<Ticket, TextChange>();
  const missing = entries.filter(({ ticket }) => !tree.rowOf(ticket));
  for (const [scope, added] of Map.groupBy(missing, ({ ticket }) => ticket.scope)) {
    const change = addedRows(tree, scope, added);
    for (const { ticket } of added) changes.set(ticket, change);
  }
  for (const entry of entries) {
    const { ticket, status, reopens } = entry;
    const table = tree.tracker(ticket.scope)?.table;
    const row = tree.rowOf(ticket);
    if (!table || !row) continue;
    const isRight = statusIn(table.cell(row, 'status')?.text ?? '') === status;
    const edits = isRight ? [] : table.set(row, 'status', statusCell(status));
    if (reopens !== undefined) edits.push(...table.set(row, 'reopens', String(reopens)));
    changes.set(ticket, { edits: table.isRagged(row) ? [table.rewrite(row, cellsOf(entry))] : edits });
  }
  return changes;
}

export function indexRowOf(tree: SpecTree, scope: string): Row | undefined {
  const { index } = tree;
  return index?.rows.find((row) => bare(index.cell(row, 'scope')?.text) === scope);
}

/** What makes the root index count each scope's tickets as they are once these entries hold. */
export function indexChanges(tree: SpecTree, scopes: Iterable<string>, entries: Entry[] = []): Map<string, TextChange> {
  const { index, portal } = tree;
  const changes = new Map<string, TextChange>();
  if (!index) return changes;
  const statuses = new Map(entries.map(({ ticket, status }) => [ticket, status]));
  const missing: { scope: string; [column: string]: string }[] = [];
  for (const scope of new Set(scopes)) {
    const tickets = tree.byScope.get(scope) ?? [];
    const finished = tickets.filter((ticket) => (statuses.get(ticket) ?? tree.statusOf(ticket)) === 'DONE');
    const tasks = String(tickets.length);
    const done = `${finished.length}/${tickets.length}`;
    const row = indexRowOf(tree, scope);
    if (row) {
      const set = (column: string, text: string): TextEdit[] =>
        bare(index.cell(row, column)?.text).replaceAll(' ', '') === text ? [] : index.set(row, column, text);
      changes.set(scope, { edits: [...set('tasks', tasks), ...set('done', done)] });
      continue;
    }
    const listed = portal?.rows.find((candidate) => bare(portal.cell(candidate, 'scope')?.text) === scope);
    const type = (listed && portal?.cell(listed, 'type')?.text) ?? '—';
    missing.push({ scope, type, tracker: `[README](${scope}/README.md)`, tasks, done });
  }
  const added = { edits: [index.add(missing)] };
  for (const { scope } of missing) changes.set(scope, added);
  return changes;
}
