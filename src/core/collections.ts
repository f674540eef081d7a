// Small helpers for lists, sets and maps.

/** The numbers of some fixes or findings. */
export const numbersOf = (items: readonly { n: number }[]): number[] => items.map(({ n }) => n);

export const sum = (numbers: readonly number[]): number => numbers.reduce((total, each) => total + each, 0);

/** The first index in `0..length` at which `holds` is true, for a predicate that stays true from there on. */
export function firstIndex(length: number, holds: (index: number) => boolean): number {
  let low = 0;
  let high = length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (holds(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}

export function* batches<T>(items: readonly T[], size: number): Generator<T[]> {
  for (let start = 0; start < items.length; start += size) yield items.slice(start, start + size);
}

/** For a lookup that an invariant guarantees. */
export function required<T>(value: T | undefined | null, what: string): T {
  if (value === undefined || value === null) throw new Error(`${what} is missing`);
  return value;
}

/** The items without those that a condition left out. */
export function compact<T>(items: readonly (T | false | 0 | '' | null | undefined)[]): T[] {
  return items.filter((item) => !!item) as T[];
}

/** Each item under its key. Of two with one key, the later counts. */
export const indexBy = <T, Key>(items: readonly T[], keyOf: (item: T) => Key): Map<Key, T> =>
  new Map(items.map((item) => [keyOf(item), item]));

export const uniqueBy = <T>(items: T[], keyOf: (item: T) => unknown): T[] => [...indexBy(items, keyOf).values()];
