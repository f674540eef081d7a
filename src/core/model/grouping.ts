// The ways to group fixes for review, and how a shape is written.
import type { FileOperation } from './records.ts';

/** The ways to group a plan's fixes for review. */
export const GROUPINGS = ['shape', 'rule', 'owner', 'folder'] as const;
export type Grouping = (typeof GROUPINGS)[number];

/** One place where a change differs, with `$A`, `$B`... for its names and literals; or a change told in words. */
export type ShapePart = { from: string; to: string } | { words: string };

/** `var → let`, `+ ,`, `− ( … − )`. Two shapes are the same when this is. */
export function shapeText(parts: readonly ShapePart[]): string {
  const text = (part: ShapePart): string => {
    if ('words' in part) return `(${part.words})`;
    return part.from && part.to ? `${part.from} → ${part.to}` : part.to ? `+ ${part.to}` : `− ${part.from}`;
  };
  return parts.map(text).join('  …  ');
}

export function operationText(operation: FileOperation): string {
  if (operation.kind === 'rename') return `renamed to ${operation.to}`;
  if (operation.kind === 'mode') return operation.executable ? 'made executable' : 'no longer executable';
  return operation.kind === 'delete' ? 'deleted' : `created${operation.executable ? ', executable' : ''}`;
}
