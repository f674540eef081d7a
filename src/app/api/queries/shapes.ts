import { type FixSelector, InputError, type Plan, some } from '../../../core/index.ts';
import { type ShapeGroup, shapesOf } from '../../../plans/shapes/plan-shapes.ts';
import type { Project } from '../project.ts';

const known = new WeakMap<Plan, ShapeGroup[]>();

export function shapesOfPlan({ ledger }: Project, digest: string): ShapeGroup[] {
  const plan = ledger.plans.load(digest);
  return known.getOrInsertComputed(plan, () => shapesOf(plan));
}

/**
 * The selector with its shapes turned into finding numbers.
 * @param digests the plans that the shapes are looked up in
 */
export function resolveShapes<T extends FixSelector>(project: Project, digests: readonly string[], selector: T): T {
  const { shapes: ids, numbers } = selector;
  if (!ids?.length) return selector;
  const shapes = digests.flatMap((digest) => shapesOfPlan(project, digest)).filter(({ id }) => ids.includes(id));
  const unknown = ids.filter((id) => !shapes.some((shape) => shape.id === id));
  if (unknown.length)
    throw new InputError(`No waiting fix has the shape ${some(unknown)}. \`remedy groups\` lists them.`);
  const among = numbers && new Set(numbers);
  const members = shapes.flatMap((shape) => shape.members).filter((n) => among?.has(n) ?? true);
  return { ...selector, shapes: undefined, numbers: members };
}

/** Whether the selector's numbers and shapes allow a finding. Shapes are those of the campaign's open plans. */
export function numberFilter(project: Project, campaign: string, selector: FixSelector): (n: number) => boolean {
  const open = selector.shapes?.length
    ? project.ledger.plans.heads(campaign).filter(({ phase }) => phase !== 'closed')
    : [];
  const { numbers } = resolveShapes(
    project,
    open.map(({ digest }) => digest),
    selector,
  );
  const allowed = numbers && new Set(numbers);
  return (n) => allowed?.has(n) ?? true;
}
