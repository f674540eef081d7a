import { pathsOf } from '../../../plans/render.ts';
import { readyFixes, withDependants } from '../../../plans/selection.ts';
import type { Project } from '../project.ts';
import { findPlan, select } from '../selection.ts';
import { countByRule, placesOf } from './groups.ts';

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
  const others = (reached: Set<number>): Preview['needed'] =>
    countByRule(
      [...reached].filter((n) => !chosen.has(n)),
      rules,
    );
  return {
    chosen: countByRule(
      [...chosen].filter((n) => approved.has(n)),
      rules,
    ),
    needed: others(approved),
    dependent: others(withDependants(fixes, chosen)),
    files: new Set(fixes.filter(({ n }) => approved.has(n)).flatMap(pathsOf)).size,
    unsafe: [...approved].filter((n) => !ready.has(n)).length,
    gates: header.settings.gates.map(({ run }) => run),
    quorum: header.settings.quorum,
  };
}
