// Splits a campaign's fixes into shares, by owner, rule or folder.
import path from 'node:path';
import type { Fix, SplitKey } from '../../core/index.ts';
import { batches, clip, compareText, indexBy, numbersOf, sha256, some } from '../../core/index.ts';
import { pathsOf } from '../../plans/render.ts';
import { ownerLabel } from './codeowners.ts';

const SLUG_LENGTH = 48;
const HASH_BITS = 32;

/** The fixes that one person or team reviews together. */
export interface Share {
  /** Fit for a branch. It depends on what the share is for, never on a position, so it is the same in every scan. */
  name: string;
  label: string;
  members: number[];
}

export interface Splitting {
  by: readonly SplitKey[];
  maxFixes?: number;
  maxFiles?: number;
  findingOf(n: number): { id: string; rule: string };
  ownersOf(file: string): readonly string[];
}

/** Fixes that cannot be parted: a group, or one fix. */
type Unit = Fix[];
type Labels = Partial<Record<SplitKey, string[]>>;

const filesOf = (fixes: readonly Fix[]): string[] => [...new Set(fixes.flatMap(pathsOf))].sort(compareText);

function labelsOf(unit: Unit, { by, findingOf, ownersOf }: Splitting): Labels {
  const editing = unit.filter((fix) => pathsOf(fix).length);
  const values: Record<SplitKey, () => string[]> = {
    owner: () => filesOf(unit).map((file) => ownerLabel(ownersOf(file))),
    directory: () => filesOf(unit).map((file) => path.posix.dirname(file)),
    rule: () => editing.map(({ n }) => findingOf(n).rule),
    fix: () => editing.slice(0, 1).map(({ n }) => findingOf(n).id),
  };
  return Object.fromEntries(by.toSorted().map((key) => [key, [...new Set(values[key]())].sort(compareText)]));
}

/** Halves by a bit of each file's hash until the parts fit, so a finding that comes or goes changes only its own part. */
function partsOf(units: Unit[], splitting: Splitting, part = ''): [part: string, units: Unit[]][] {
  const { maxFixes = Infinity, maxFiles = Infinity } = splitting;
  const fixes = units.flat();
  if (units.length === 1 || (fixes.length <= maxFixes && filesOf(fixes).length <= maxFiles)) return [[part, units]];
  const byFile = Map.groupBy(units, (unit) => filesOf(unit)[0] ?? '');
  if (byFile.size === 1 || part.length === HASH_BITS) {
    const heaviest = units.reduce((most, unit) => Math.max(most, unit.length), 1);
    const size = filesOf(fixes).length > maxFiles ? 1 : Math.max(1, Math.floor(maxFixes / heaviest));
    return [...batches(units, size)].map((batch, index) => [`${part}.${index}`, batch]);
  }
  const bitOf = (file: string): number => (Number.parseInt(sha256(file).slice(0, 8), 16) >>> part.length) & 1;
  return [...Map.groupBy(byFile, ([file]) => bitOf(file))].flatMap(([bit, files]) =>
    partsOf(
      files.flatMap(([, own]) => own),
      splitting,
      `${part}${bit}`,
    ),
  );
}

function slugOf(label: string): string {
  const words = label.toLowerCase().match(/[a-z0-9]+/g) ?? ['fixes'];
  return clip(words.join('-'), SLUG_LENGTH).replace(/-$/, '');
}

/**
 * Divides fixes into shares, in the order of their turns: each owner's largest, then each one's second, and so on.
 * Each fix is in exactly one.
 * @param scope tells these shares from those of other scanners in the same repository
 */
export function splitIntoShares(fixes: readonly Fix[], splitting: Splitting, scope: string): Share[] {
  const byNumber = indexBy(fixes, ({ n }) => n);
  // A finding that another fix resolves has no edit of its own, and goes where that fix goes.
  const unitOf = (fix: Fix): string | number => {
    const resolver = pathsOf(fix).length ? undefined : byNumber.get(fix.needs?.at(-1) ?? -1);
    return fix.group ?? (resolver ? unitOf(resolver) : fix.n);
  };
  const units = Map.groupBy(fixes, unitOf).values();
  const byLabels = Map.groupBy(units, (unit) => JSON.stringify(labelsOf(unit, splitting)));
  const shares = [...byLabels].flatMap(([key, alike]) => {
    const labels = Object.entries(JSON.parse(key) as Labels);
    const label = labels.map(([, values]) => some(values, 3)).join(', ');
    const owner = labels.find(([by]) => by === 'owner')?.[1].join();
    const nameOf = (part: string): string => `${slugOf(label)}-${sha256(`${scope} ${key} ${part}`).slice(0, 8)}`;
    const parts = partsOf(alike, splitting);
    return parts.map(([part, own]) => ({ name: nameOf(part), label, owner, members: numbersOf(own.flat()) }));
  });
  shares.sort((a, b) => b.members.length - a.members.length || compareText(a.name, b.name));
  return [...Map.groupBy(shares, ({ owner }) => owner).values()]
    .flatMap((own) => own.map((share, turn) => ({ share, turn })))
    .sort((a, b) => a.turn - b.turn || compareText(a.share.name, b.share.name))
    .map(({ share }) => share);
}
