import { SPEC_TREE_CHECK } from '../../core/index.ts';
import { type Check, WHOLE_FILE } from '../checks/check.ts';
import type { CheckContext } from '../checks/configured.ts';
import { faultsOf } from './check.ts';
import { filesOf } from './checkout.ts';
import { overlaid, SpecTree } from './tree.ts';

/** `sdd check` as a check of a change. A tree with no ticket has nothing to check. */
export function specTreeCheck({ root, changed }: CheckContext): Check {
  const files = filesOf(root);
  return {
    name: SPEC_TREE_CHECK,
    async findings(overlay) {
      const bytes = new Map([...overlay].map(([path, file]) => [path, file?.bytes ?? null]));
      const tree = new SpecTree(overlaid(files, bytes));
      return (tree.tickets.length ? faultsOf(tree, new Set(changed)) : []).map(
        ({ rule, message, severity, path, line }) => {
          const page = line && (tree.page(path) ?? tree.header(path)?.page);
          const start = page ? Buffer.byteLength(page.text.slice(0, line.start)) : 0;
          const site = line && {
            line: line.number,
            text: line.text.trim(),
            range: { start, end: start + Buffer.byteLength(line.text) },
          };
          return { rule, message, severity, path, ...(site ?? WHOLE_FILE) };
        },
      );
    },
  };
}
