import { type Fix, type FixSet, numbersOf } from '../../core/index.ts';

/** Fixes that the search cannot part: a group, or one fix. */
export type Unit = readonly number[];

/** The units in plan order, except that each comes after those it needs. So every prefix can land. */
export function unitsOf(fixes: readonly Fix[]): Unit[] {
  const groups = [...Map.groupBy(fixes, ({ n, group }) => group ?? n).values()];
  const groupOf = new Map(groups.flatMap((group) => group.map(({ n }) => [n, group] as const)));
  const visited = new Set<Fix[]>();
  const units: Unit[] = [];
  const visit = (group: Fix[] | undefined): void => {
    if (!group || visited.has(group)) return;
    visited.add(group);
    for (const { needs = [] } of group) for (const n of needs) visit(groupOf.get(n));
    units.push(numbersOf(group));
  };
  groups.forEach(visit);
  return units;
}

export const isIn = (selection: FixSet, unit: Unit): boolean => selection.has(unit[0] as number);
