// Completes a selection with the fixes that it needs, and packs it for a signature.
import { deflateRawSync, inflateRawSync } from 'node:zlib';
import { type Fix, type FixSet, LIMITS, numbersOf } from '../core/index.ts';

/** The selection that stands for every ready fix of a plan. */
export const ALL_READY = 'ready';

const NONE: readonly number[] = [];

function spread(start: Iterable<number>, fixes: readonly Fix[], linked: (fix: Fix) => readonly number[]): Set<number> {
  const reached = new Set(start);
  if (!reached.size) return reached;
  const tied = fixes.filter((fix) => fix.group !== undefined || linked(fix).length > 0);
  if (!tied.length) return reached;
  const byNumber = new Map(tied.map((fix) => [fix.n, fix]));
  const groups = Map.groupBy(tied, (fix) => fix.group);
  groups.delete(undefined);
  // A Set's iterator also visits what is added meanwhile.
  for (const n of reached) {
    const fix = byNumber.get(n);
    if (!fix) continue;
    for (const other of linked(fix)) reached.add(other);
    for (const member of groups.get(fix.group) ?? []) reached.add(member.n);
    groups.delete(fix.group);
  }
  return reached;
}

/** The selection and all that it cannot land without. */
export const withNeeds = (fixes: readonly Fix[], selection: Iterable<number>): Set<number> =>
  spread(selection, fixes, (fix) => fix.needs ?? NONE);

/** The given fixes and all that cannot land without them. */
export function withDependants(fixes: readonly Fix[], removed: Iterable<number>): Set<number> {
  const dependants = new Map<number, number[]>();
  for (const fix of fixes) for (const n of fix.needs ?? NONE) dependants.getOrInsert(n, []).push(fix.n);
  return spread(removed, fixes, (fix) => dependants.get(fix.n) ?? NONE);
}

// Every step of a landing asks again, and neither a plan's fixes nor a selection ever changes.
const readyIn = new WeakMap<readonly Fix[], FixSet>();
const lastUnpacked = new WeakMap<readonly Fix[], { packed: string; selection: FixSet }>();

export function readyFixes(fixes: readonly Fix[]): FixSet {
  return readyIn.getOrInsertComputed(fixes, () => {
    const held = withDependants(fixes, numbersOf(fixes.filter((fix) => fix.held)));
    return numbersWhere(fixes, (n) => !held.has(n));
  });
}

function numbersWhere(fixes: readonly Fix[], isTaken: (n: number) => boolean): Set<number> {
  const numbers = new Set<number>();
  for (const { n } of fixes) if (isTaken(n)) numbers.add(n);
  return numbers;
}

/** A deflated bitmap: any subset of a campaign's findings fits in a signal. */
export function packSelection(selection: FixSet): string {
  let highest = 0;
  for (const n of selection) highest = Math.max(highest, n);
  const bits = Buffer.alloc((highest >> 3) + 1);
  for (const n of selection) bits[n >> 3] = (bits[n >> 3] as number) | (1 << (n & 7));
  return deflateRawSync(bits).toString('base64');
}

function bitsOf(packed: string): { length: number; has(n: number): boolean } {
  const bits = inflateRawSync(Buffer.from(packed, 'base64'), { maxOutputLength: LIMITS.findings / 8 + 1 });
  return { length: bits.length * 8, has: (n) => ((bits[n >> 3] ?? 0) & (1 << (n & 7))) !== 0 };
}

export function unpackNumbers(packed: string): Set<number> {
  const bits = bitsOf(packed);
  const numbers = new Set<number>();
  for (let n = 0; n < bits.length; n++) if (bits.has(n)) numbers.add(n);
  return numbers;
}

/** The plan's fixes that a packed selection names. It adds none: what was not signed for does not land. */
export function unpackSelection(fixes: readonly Fix[], packed: string): FixSet {
  if (packed === ALL_READY) return readyFixes(fixes);
  const last = lastUnpacked.get(fixes);
  if (last?.packed === packed) return last.selection;
  const selection = numbersWhere(fixes, bitsOf(packed).has);
  lastUnpacked.set(fixes, { packed, selection });
  return selection;
}
