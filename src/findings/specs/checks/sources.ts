// Checks the headers that tie source files to their tasks.
import { type Header, isSource } from '../header.ts';
import type { SpecTree } from '../tree.ts';
import { type Fault, fault } from './fault.ts';

export function headerFault(tree: SpecTree, header: Header): Fault | undefined {
  const { missing, page } = header;
  if (!missing.length) return undefined;
  const tags = missing.map((tag) => `@${tag}`).join(', ');
  const tasks = [...new Set(tree.targeting(page.path).map(({ id }) => id))];
  const severity = tags === '@consumers' ? 'warn' : 'error';
  const found = fault(severity, 'header', page.path, undefined, `Its header lacks ${tags}`);
  return { ...found, fix: { title: `Add ${tags}`, edits: [header.completion(tasks)] } };
}

/** Every header must name tasks that exist. Only a changed file must have a header. */
export function* sourceFaults(tree: SpecTree, changed: ReadonlySet<string>): Generator<Fault> {
  for (const file of tree.paths) {
    const header = tree.header(file);
    if (!header) continue;
    for (const id of header.owners.filter((owner) => !tree.byId.has(owner)))
      yield fault('error', 'orphan-task', file, header.tags.get('tasks'), `${id} has no ticket`);
    const found = changed.has(file) && isSource(file) && headerFault(tree, header);
    if (found) yield found;
  }
}
