import { type AgendaTask, clip, required, some } from '../../../core/index.ts';
import type { TextEdit } from '../../../findings/specs/page.ts';
import { nextReopening, reopen } from '../../../findings/specs/rounds.ts';
import type { Ticket } from '../../../findings/specs/ticket.ts';
import type { SpecTree } from '../../../findings/specs/tree.ts';
import type { Item } from './classify.ts';
import { ancestorsOf } from './schedule.ts';
import { filesFor, testFileFor } from './targets.ts';

const REASON_LENGTH = 80;
const NAME_LENGTH = 120;

const placeOf = ({ path: file, line }: Item): string => (file ? ` \`${file}${line ? `:${line}` : ''}\`` : '');

export interface Reopened {
  task: AgendaTask;
  ticket: Ticket;
  items: Item[];
  /** Of the ticket. */
  edits: TextEdit[];
}

/** One new round for each ticket, whatever the number of its findings. */
export function reopenTickets(tree: SpecTree, work: ReadonlyMap<Ticket, Item[]>, date: string): Reopened[] {
  const namesakes = Map.groupBy(work.keys(), ({ id }) => id);
  const nameOf = (ticket: Ticket): string => {
    const index = namesakes.get(ticket.id)?.indexOf(ticket);
    return index ? `${ticket.id}.${index + 1}` : ticket.id;
  };
  return [...work].map(([ticket, items]) => {
    const labels = items.map(({ label }) => label);
    const files = [...new Set(items.flatMap((item) => filesFor(ticket, item.path)))];
    const tests = items.map(({ said, label, remark, path }) => ({
      name: said.test ?? `regression ${label}: ${clip(remark.message, NAME_LENGTH)}`,
      file: said.testFile ?? required(testFileFor(tree, ticket, path), 'A test file'),
    }));
    const fixes = items.map((item) => `${item.label}${placeOf(item)}: ${item.remark.message}`);
    const notes = items.flatMap(({ label, said }) => (said.note ? [`${label}: ${said.note}`] : []));
    const message = items.length === 1 ? items[0]?.remark.message : undefined;
    const isQuotable = message && message.length <= REASON_LENGTH && !/[<|]/.test(message);
    const reason = isQuotable ? message : `address ${some(labels)}`;
    const after = [...ancestorsOf(tree, ticket)].filter((ancestor) => work.has(ancestor)).map(nameOf);
    const task = { name: nameOf(ticket), id: ticket.id, ticket: ticket.path, findings: labels, files, tests, after };
    const round = { reason, fixes, notes, files, tests };
    const edits = reopen(tree, ticket, round, date);
    return { task: { ...task, ...nextReopening(tree, ticket, round) }, ticket, items, edits };
  });
}
