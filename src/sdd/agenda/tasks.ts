import path from 'node:path';
import { groupBy } from '../../contracts/collections.js';
import type { AgendaTask } from '../../contracts/spec-driven.js';
import { clip, some } from '../../contracts/words.js';
import { hasHeader, isTestFile } from '../header.js';
import type { TextEdit } from '../page.js';
import { nextReopening, reopen } from '../rounds.js';
import type { Ticket } from '../ticket.js';
import type { SpecTree } from '../tree.js';
import type { Item } from './classify.js';
import { ancestorsOf } from './schedule.js';

const REASON_LENGTH = 80;
const NAME_LENGTH = 120;

const TEST_NAMES: Record<string, (name: string) => string> = {
  '.go': (name) => `${name}_test.go`,
  '.py': (name) => `test_${name}.py`,
};

const stemOf = (file: string): string => path.basename(file).replace(/^test_|([._](test|spec))?\.\w+$/g, '');

const filesOfKind = (ticket: Ticket, isTest: boolean): string[] =>
  ticket.phases.filter(({ kind }) => (kind === 'test') === isTest).flatMap(({ files }) => files);

/** The ticket's test of that file, or one beside the file, or a new one where the ticket keeps its tests. */
function testFileFor(tree: SpecTree, ticket: Ticket, file: string): string {
  if (isTestFile(file)) return file;
  const { dir, name, ext } = path.posix.parse(file);
  const test = TEST_NAMES[ext]?.(name) ?? `${name}.test${ext}`;
  const beside = [path.posix.join(dir, test), path.posix.join(dir, '__tests__', test)];
  const listed = filesOfKind(ticket, true).filter((each) => isTestFile(each) && (tree.has(each) || each.includes('/')));
  const named = listed.find((each) => stemOf(each) === stemOf(file));
  const known = named ?? beside.find((each) => tree.has(each)) ?? (hasHeader(file) ? undefined : listed[0]);
  const apart = /^(.*\/)?tests?\//.exec(listed[0] ?? '')?.[0];
  return known ?? (apart ? apart + test : (beside[listed[0]?.includes('__tests__/') ? 1 : 0] as string));
}

/** A finding that is not in the code leaves the ticket's own target files to be fixed. */
function filesFor(ticket: Ticket, { path: file }: Item): string[] {
  const targets = file && !/^(tasks|specs)\//.test(file) ? [] : filesOfKind(ticket, false);
  return targets.length ? targets : [file || ticket.path];
}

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
  const namesakes = groupBy(work.keys(), ({ id }) => id);
  const nameOf = (ticket: Ticket): string => {
    const index = namesakes.get(ticket.id)?.indexOf(ticket);
    return index ? `${ticket.id}.${index + 1}` : ticket.id;
  };
  return [...work].map(([ticket, items]) => {
    const labels = items.map(({ label }) => label);
    const files = [...new Set(items.flatMap((item) => filesFor(ticket, item)))];
    const tests = items.map((item) => {
      const subjects = filesFor(ticket, item);
      return {
        name: item.said.test ?? `regression ${item.label}: ${clip(item.remark.message, NAME_LENGTH)}`,
        file: item.said.testFile ?? testFileFor(tree, ticket, subjects.find(hasHeader) ?? (subjects[0] as string)),
      };
    });
    const fixes = items.map(
      (item) => `${item.label}${placeOf(item)}: ${item.remark.message}${item.said.note ? ` (${item.said.note})` : ''}`,
    );
    const message = items.length === 1 ? items[0]?.remark.message : undefined;
    const isQuotable = message && message.length <= REASON_LENGTH && !/[<|]/.test(message);
    const reason = isQuotable ? message : `address ${some(labels)}`;
    const after = [...ancestorsOf(tree, ticket)].filter((ancestor) => work.has(ancestor)).map(nameOf);
    const task = { name: nameOf(ticket), id: ticket.id, ticket: ticket.path, findings: labels, files, tests, after };
    const edits = reopen(tree, ticket, { reason, fixes, files, tests }, date);
    return { task: { ...task, ...nextReopening(tree, ticket) }, ticket, items, edits };
  });
}
