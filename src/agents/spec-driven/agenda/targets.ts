import path from 'node:path';
import { hasHeader, isTestFile } from '../../../findings/specs/header.ts';
import type { Ticket } from '../../../findings/specs/ticket.ts';
import type { SpecTree } from '../../../findings/specs/tree.ts';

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
