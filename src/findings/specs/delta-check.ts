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
      if (!tree.tickets.length) return [];
      return faultsOf(tree, new Set(changed)).map(({ rule, message, severity, path, line }) => {
        if (!line) return { rule, message, severity, path, ...WHOLE_FILE };
        const page = tree.page(path) ?? tree.header(path)?.page;
        const start = page ? Buffer.byteLength(page.text.slice(0, line.start)) : 0;
        const range = { start, end: start + Buffer.byteLength(line.text) };
        return { rule, message, severity, path, line: line.number, text: line.text.trim(), range };
      });
    },
  };
}
