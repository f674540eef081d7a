import type { AgendaTask } from '../../../core/index.ts';
import type { Ticket } from '../../../findings/specs/ticket.ts';
import type { SpecTree } from '../../../findings/specs/tree.ts';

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
        (batch) => batch.names.length < EXECUTORS_AT_ONCE && !own.some((file) => batch.files.has(file)),
      );
      const batch = free ?? { names: [], files: new Set() };
      if (!free) batches.push(batch);
      batch.names.push(name);
      for (const file of own) batch.files.add(file);
    }
    return batches.map(({ names }) => names);
  });
}
