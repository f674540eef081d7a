// Checks that the trackers and the root index agree with the tickets.
import { statusIn, type Ticket } from '../ticket.ts';
import { indexChanges, indexRowOf, rowChanges } from '../trackers.ts';
import { bare, ROOT_TRACKER, type SpecTree, trackerPath } from '../tree.ts';
import { type Fault, fault } from './fault.ts';

function rowFault(tree: SpecTree, ticket: Ticket): Fault | undefined {
  const { id, status, path, scope } = ticket;
  const row = tree.rowOf(ticket);
  if (!row) return fault('error', 'tracker-row', path, undefined, `${id} has no row in ${trackerPath(scope)}`);
  const tracked = tree.tracked(ticket, 'status') ?? '';
  const isWrong = status ? statusIn(tracked) !== status : ticket.contradictsItself;
  if (!isWrong) return undefined;
  const stated = status ?? ticket.field('status')?.value;
  const message = `${id} is ${stated} in its ticket and ${statusIn(tracked) ?? 'unreadable'} in the tracker`;
  return fault('error', 'tracker-status', trackerPath(scope), row.line, message);
}

/** The ticket is the authority on its status, so a row can be mended only from a ticket that states one. */
export function* trackerFaults(tree: SpecTree): Generator<Fault> {
  const wrong = tree.tickets.flatMap((ticket) => {
    const found = rowFault(tree, ticket);
    return found ? [{ ticket, found }] : [];
  });
  const entries = wrong.flatMap(({ ticket }) => (ticket.status ? [{ ticket, status: ticket.status }] : []));
  const changes = rowChanges(tree, entries);
  for (const { ticket, found } of wrong) {
    const change = changes.get(ticket);
    const title = `${found.line ? 'Set' : 'Add'} the row of ${ticket.id}: ${ticket.status}`;
    yield { ...found, sets: ticket, fix: change?.edits.length ? { ...change, title } : undefined };
  }
  for (const scope of tree.byScope.keys()) {
    for (const [id, row] of tree.tracker(scope)?.byId ?? []) {
      if (tree.byId.has(id)) continue;
      yield fault('error', 'tracker-orphan', trackerPath(scope), row.line, `${id} has a row but no ticket`);
    }
  }
}

export function* indexFaults(tree: SpecTree): Generator<Fault> {
  const { index } = tree;
  if (!index) {
    yield fault('error', 'index-missing', ROOT_TRACKER, undefined, 'There is no Tracker Index table');
    return;
  }
  for (const [scope, change] of indexChanges(tree, tree.byScope.keys())) {
    if (!change.edits.length) continue;
    const row = indexRowOf(tree, scope);
    // The true counts are left out of the message: a ticket that changes would make an old fault look new.
    const found = row
      ? fault(
          'error',
          'index-count',
          ROOT_TRACKER,
          row.line,
          `The tickets of ${scope} do not add up to ${bare(index.cell(row, 'done')?.text)}`,
        )
      : fault('error', 'index-row', ROOT_TRACKER, undefined, `${scope} has tickets but no row in the index`);
    const counts = change.edits.map(({ text }) => text.trim()).join(' and ');
    yield { ...found, sets: scope, fix: { ...change, title: row ? `Count ${counts}` : `Add the row of ${scope}` } };
  }
}
