// Reopens the tickets behind findings, and puts the tasks that result in order.
import path from 'node:path';
import { type AgendaTask, clip, required, some } from '../../../core/index.ts';
import { hasHeader, isTestFile } from '../../../findings/specs/header.ts';
import type { TextEdit } from '../../../findings/specs/page.ts';
import { nextReopening, reopen } from '../../../findings/specs/rounds.ts';
import type { Ticket } from '../../../findings/specs/ticket.ts';
import type { SpecTree } from '../../../findings/specs/tree.ts';
import type { Item } from './classify.ts';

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

// Each has a copy of the checkout to itself.
const EXECUTORS_AT_ONCE = 4;

/** All that a ticket depends on, however indirectly. It is among them only if it is on a cycle. */
export function ancestorsOf(tree: SpecTree, ticket: Ticket): Set<Ticket> {
  const found = new Set(tree.dependenciesOf(ticket));
  for (const ancestor of found) for (const further of tree.dependenciesOf(ancestor)) found.add(further);
  return found;
}

/** Layers by dependency. Within one, a task goes into the first batch that has room and none of its files. */
export function batchesOf(tasks: readonly AgendaTask[]): string[][] {
  const depths = new Map<string, number>();
  // `after` is transitive, so a task has more in it than any that it depends on.
  const ordered = tasks.toSorted((a, b) => a.after.length - b.after.length);
  for (const { name, after } of ordered)
    depths.set(name, Math.max(0, ...after.map((other) => depths.get(other) ?? 0)) + 1);
  const layers = [...Map.groupBy(tasks, ({ name }) => depths.get(name) ?? 0)].sort(([a], [b]) => a - b);
  return layers.flatMap(([, layer]) => {
    const batches: { names: string[]; files: Set<string> }[] = [];
    for (const { name, files, tests } of layer) {
      const own = [...files, ...tests.map(({ file }) => file)];
      const free = batches.find(
        ({ names, files }) => names.length < EXECUTORS_AT_ONCE && !own.some((file) => files.has(file)),
      );
      const batch = free ?? { names: [], files: new Set() };
      if (!free) batches.push(batch);
      batch.names.push(name);
      for (const file of own) batch.files.add(file);
    }
    return batches.map(({ names }) => names);
  });
}

const TEST_NAMES: Record<string, (name: string) => string> = {
  '.go': (name) => `${name}_test.go`,
  '.py': (name) => `test_${name}.py`,
};

const stemOf = (file: string): string => path.basename(file).replace(/^test_|([._](test|spec))?\.\w+$/g, '');

const filesOfKind = (ticket: Ticket, isTest: boolean): string[] =>
  ticket.phases.filter(({ kind }) => (kind === 'test') === isTest).flatMap(({ files }) => files);

/** The ticket's test of that file, or one beside the file, or a new one where the ticket keeps its tests. */
function testOf(tree: SpecTree, ticket: Ticket, file: string): string | undefined {
  if (isTestFile(file)) return file;
  const { dir, name, ext } = path.posix.parse(file);
  const test = TEST_NAMES[ext]?.(name) ?? `${name}.test${ext}`;
  const beside = [path.posix.join(dir, test), path.posix.join(dir, '__tests__', test)];
  const listed = filesOfKind(ticket, true).filter((each) => isTestFile(each) && (tree.has(each) || each.includes('/')));
  const named = listed.find((each) => stemOf(each) === stemOf(file));
  const known = named ?? beside.find((each) => tree.has(each));
  if (known || !hasHeader(file)) return known ?? listed[0];
  const apart = /^(.*\/)?tests?\//.exec(listed[0] ?? '')?.[0];
  return apart ? apart + test : beside[listed[0]?.includes('__tests__/') ? 1 : 0];
}

/** A finding that is not in the code leaves the ticket's own target files to be fixed. */
export function filesFor(ticket: Ticket, file: string): string[] {
  const targets = file && !/^(tasks|specs)\//.test(file) ? [] : filesOfKind(ticket, false);
  return targets.length ? targets : [file || ticket.path];
}

/** Where the regression test of a finding in this file goes. Undefined where there is no code to put it beside. */
export function testFileFor(tree: SpecTree, ticket: Ticket, file: string): string | undefined {
  const subjects = filesFor(ticket, file);
  return testOf(tree, ticket, subjects.find(hasHeader) ?? (subjects[0] as string));
}
