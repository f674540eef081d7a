// Checks each ticket, and the dependencies between tickets.
import path from 'node:path';
import type { Line } from '../page.ts';
import { TICKET_PATH, type Ticket } from '../ticket.ts';
import { isSpec, isTracker, PORTAL, type SpecTree } from '../tree.ts';
import { type Fault, fault } from './fault.ts';

// Only the template's own: `Promise<void>` and `--url <file>` in a log are not placeholders.
const PLACEHOLDER =
  /<(?:YYYY-MM-DD|TBD|ts|test-file|pass\|fail)>|<list or\b|`<(?:command|scope|scenario|path|Entity|reason)>`|exit=<\w+>/;

function* placeholders(ticket: Ticket): Generator<Fault> {
  for (const line of ticket.page.prose) {
    const found = line.text.includes('<') && PLACEHOLDER.exec(line.text)?.[0];
    const isTicked = /^\s*[-*] \[x\]/i.test(line.text);
    // Work that is still to be done has placeholders by design.
    if (!found || (!isTicked && (ticket.status !== 'DONE' || /^\s*[-*] (Fix|Test):/.test(line.text)))) continue;
    const where = isTicked ? 'A ticked line' : 'A finished ticket';
    yield fault(isTicked ? 'error' : 'warn', 'placeholder', ticket.path, line, `${where} still has ${found}`);
  }
}

function* unbalancedAnchors({ page }: Ticket): Generator<Fault> {
  const open = new Map<string, Line>();
  for (const line of page.prose) {
    for (const [, slash, name = ''] of line.text.matchAll(/<!--(\/?)SECTION:(\w+)-->/g)) {
      if (slash && open.delete(name)) continue;
      if (!slash && !open.has(name)) open.set(name, line);
      else
        yield fault('error', 'anchor', page.path, line, `${name} is ${slash ? 'closed but not open' : 'opened twice'}`);
    }
  }
  for (const [name, line] of open) yield fault('error', 'anchor', page.path, line, `${name} is never closed`);
}

function* missingTests(tree: SpecTree, ticket: Ticket, names: () => Set<string>): Generator<Fault> {
  const ticked = new Set(ticket.listedPhases.filter(({ isDone }) => isDone).map(({ id }) => id));
  for (const { id, kind, files, line } of ticket.phases) {
    if (!ticked.has(id) && tree.statusOf(ticket) !== 'DONE') continue;
    // Only a tick makes it an error: the status changes with each reopen, and an old fault would return as a new one.
    const severity = ticked.has(id) ? 'error' : 'warn';
    if (kind !== 'test') continue;
    for (const file of files) {
      if (tree.has(path.posix.normalize(file)) || (!file.includes('/') && names().has(file))) continue;
      yield fault(severity, 'test-file', ticket.path, line, `The test ${file} of finished work does not exist`);
    }
  }
}

export function* ticketFaults(tree: SpecTree): Generator<Fault> {
  let known: Set<string> | undefined;
  const names = (): Set<string> => {
    known ??= new Set(tree.paths.map((file) => path.posix.basename(file)));
    return known;
  };
  for (const [id, [first, ...others]] of tree.byId) {
    for (const other of others)
      yield fault('error', 'duplicate-id', other.path, undefined, `${id} is also ${first?.path}`);
  }
  for (const ticket of tree.tickets) {
    const { id, path: file, openBlocker } = ticket;
    if (!ticket.status && !ticket.contradictsItself)
      yield fault('info', 'status-unreadable', file, undefined, `${id} states no status, so its row is not compared`);
    if (!ticket.log) yield fault('error', 'log-missing', file, undefined, `${id} has no Execution Log`);
    if (openBlocker) yield fault('warn', 'open-blocker', file, openBlocker, `${id} has an open blocker`);
    for (const unknown of ticket.dependencies.filter((dependency) => !tree.byId.has(dependency)))
      yield fault('error', 'dependency', file, undefined, `${id} depends on ${unknown}, which has no ticket`);
    yield* placeholders(ticket);
    yield* unbalancedAnchors(ticket);
    yield* missingTests(tree, ticket, names);
  }
}

/** A walk with its own stack, since a chain of dependencies can be longer than the call stack. */
export function* cycleFaults(tree: SpecTree): Generator<Fault> {
  const seen = new Set<Ticket>();
  const trail = new Set<Ticket>();
  const stack: { ticket?: Ticket; next: Ticket[] }[] = [{ next: tree.tickets.toReversed() }];
  for (let top = stack.at(-1); top; top = stack.at(-1)) {
    const ticket = top.next.pop();
    if (!ticket) {
      trail.delete(stack.pop()?.ticket as Ticket);
    } else if (trail.has(ticket)) {
      const walked = [...trail];
      const cycle = [...walked.slice(walked.indexOf(ticket)), ticket].map(({ id }) => id).join(' → ');
      yield fault('error', 'cycle', ticket.path, undefined, `The dependencies form a cycle: ${cycle}`);
    } else if (!seen.has(ticket)) {
      seen.add(ticket);
      trail.add(ticket);
      stack.push({ ticket, next: tree.dependenciesOf(ticket) });
    }
  }
}

/** Silence about a page that was not read would pass for a clean result. */
export function* unreadablePages(tree: SpecTree): Generator<Fault> {
  for (const file of tree.paths) {
    if (!TICKET_PATH.test(file) && !isSpec(file) && !isTracker(file) && file !== PORTAL) continue;
    if (tree.page(file)?.text.includes('\0') !== false)
      yield fault('error', 'unreadable', file, undefined, 'It cannot be read as UTF-8 text');
  }
}
