// Groups a plan's fixes for review, and previews what a decision on them would reach.
import path from 'node:path';
import { codeOwnersOf, ownerLabel } from '../../../campaigns/shares/codeowners.ts';
import { compareText, type Grouping, numbersOf, type ShapePart, tokenOf } from '../../../core/index.ts';
import { pathsOf } from '../../../plans/render.ts';
import { readyFixes, withDependants } from '../../../plans/selection.ts';
import type { FileEntry } from '../../../platform/ledger/findings.ts';
import type { Project } from '../project.ts';
import { findPlan, select } from '../selection.ts';
import { shapesOfPlan } from './findings.ts';

export interface FixGroup {
  /** A shape's id, or the rule, owner or folder. */
  id: string;
  shape?: ShapePart[];
  /** Finding numbers, as `numbers` of a selection takes them. */
  members: number[];
  /** The most frequent first. */
  rules: string[];
  files: number;
  /** How many members land only when unsafe fixes are asked for. */
  unsafe: number;
}

export interface PlanGroups {
  plan: string;
  by: Grouping;
  fixes: number;
  /** By shape the rarest first, and otherwise the largest first. */
  groups: FixGroup[];
}

/** Each finding's rule and path by its number, without loading the findings. */
export function placesOf(entries: readonly FileEntry[]): { rules: string[]; paths: string[] } {
  const rules: string[] = [];
  const paths: string[] = [];
  for (const entry of entries) {
    for (const index of entry.ruleIndexes) {
      rules.push(entry.rules[index] as string);
      paths.push(entry.path);
    }
  }
  return { rules, paths };
}

/** A campaign's findings of these numbers, counted by rule. The most frequent first. */
export function countByRule(numbers: Iterable<number>, rules: readonly string[]): [rule: string, count: number][] {
  const counts = new Map<string, number>();
  for (const n of numbers) counts.set(rules[n] as string, (counts.get(rules[n] as string) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1]);
}

/** The fixes of one version of a plan, in groups that can be decided on as one. */
export function groups(project: Project, token: string, by: Grouping = 'shape'): PlanGroups {
  const { ledger } = project;
  const { head, digest } = findPlan(project, token);
  const { fixes } = ledger.plans.load(digest);
  const { rules, paths } = placesOf(ledger.findings.entries(head.campaign));
  const ready = fixes.some(({ held }) => held) ? readyFixes(fixes) : undefined;

  const byFile = (keyOf: (file: string) => string): ((n: number) => string) => {
    const keys = new Map<string, string>();
    return (n) => keys.getOrInsertComputed(paths[n] as string, () => keyOf(paths[n] as string));
  };
  const sorted = (keyOf: (n: number) => string): Pick<FixGroup, 'id' | 'members'>[] =>
    Array.from(Map.groupBy(numbersOf(fixes), keyOf), ([id, members]) => ({ id, members })).sort(
      (a, b) => b.members.length - a.members.length || compareText(a.id, b.id),
    );
  const found = {
    shape: () =>
      shapesOfPlan(project, digest)
        .map(({ id, parts, members }) => ({ id, shape: parts, members }))
        .sort((a, b) => a.members.length - b.members.length),
    rule: () => sorted((n) => rules[n] as string),
    owner: () => {
      const owners = codeOwnersOf({ ledger, campaign: project.campaign(head.campaign) });
      return sorted(byFile((file) => ownerLabel(owners?.ownersOf(file))));
    },
    folder: () => sorted(byFile(path.posix.dirname)),
  }[by]();

  return {
    plan: tokenOf({ name: head.name, digest }),
    by,
    fixes: fixes.length,
    groups: found.map((group) => ({
      ...group,
      rules: countByRule(group.members, rules).map(([rule]) => rule),
      files: new Set(group.members.map((n) => paths[n])).size,
      unsafe: ready ? group.members.filter((n) => !ready.has(n)).length : 0,
    })),
  };
}

/** What a decision on some fixes would reach. */
export interface Preview {
  /** The chosen fixes, by rule. */
  chosen: [rule: string, count: number][];
  /** The fixes that an approval takes with them, and those that a rejection takes out with them. */
  needed: [rule: string, count: number][];
  dependent: [rule: string, count: number][];
  /** Of an approval. */
  files: number;
  unsafe: number;
  gates: string[];
  quorum: number;
}

export function preview(project: Project, token: string, numbers: readonly number[]): Preview {
  const { ledger } = project;
  const version = findPlan(project, token);
  const { fixes, header } = ledger.plans.load(version.digest);
  const { rules } = placesOf(ledger.findings.entries(version.head.campaign));
  const chosen = new Set(numbers);
  const approved = select(project, version, { numbers, unsafe: true });
  const ready = readyFixes(fixes);
  const others = (reached: Set<number>): Preview['needed'] => countByRule(reached.difference(chosen), rules);
  return {
    chosen: countByRule(chosen.intersection(approved), rules),
    needed: others(approved),
    dependent: others(withDependants(fixes, chosen)),
    files: new Set(fixes.filter(({ n }) => approved.has(n)).flatMap(pathsOf)).size,
    unsafe: approved.difference(ready).size,
    gates: header.settings.gates.map(({ run }) => run),
    quorum: header.settings.quorum,
  };
}
