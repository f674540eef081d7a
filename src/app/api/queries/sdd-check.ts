import { type FindingV1, InputError, type RemediationV1, type Severity } from '../../../core/index.ts';
import { recordsOf } from '../../../findings/export/unplanned.ts';
import { faultsOf, reportedFault } from '../../../findings/specs/check.ts';
import { changedSince, openSpecTree } from '../../../findings/specs/checkout.ts';
import { pathMatcher } from '../../../plans/matching.ts';
import type { Project } from '../project.ts';

export interface SddCheckOptions {
  /** The source files that changed since this revision must have a header. The uncommitted ones by default. */
  since?: string;
  /** Only the findings in these files, folders or globs. Every source file among them must have a header. */
  paths?: readonly string[];
}

export interface SddCheckResult {
  tickets: number;
  findings: { rule: string; severity: Severity; path: string; line?: number; message: string; fix?: string }[];
  /** The findings as records, then the remediations of those that have one: a report that `run` can read. */
  records(): (FindingV1 | RemediationV1)[];
}

/** Checks a spec-driven repository's specs, tickets, trackers and headers. It changes nothing and starts no engine. */
export function sddCheck(project: Project, { since, paths = [] }: SddCheckOptions = {}): SddCheckResult {
  const { root, ledger } = project;
  const tree = openSpecTree(root);
  const isAsked = pathMatcher(paths.length ? (project.fromRoot(paths) ?? []) : ['.']);
  const named = paths.length ? tree.paths.filter(isAsked) : [];
  if (paths.length && !named.length) throw new InputError(`There is no file in ${paths.join(', ')}`);
  const faults = faultsOf(tree, new Set([...changedSince(root, since), ...named])).filter(({ path }) => isAsked(path));
  return {
    tickets: tree.tickets.length,
    findings: faults.map(({ line, fix, sets: _sets, ...fault }) => ({ ...fault, line: line?.number, fix: fix?.title })),
    records() {
      const records = recordsOf(ledger, root, faults.map(reportedFault));
      // A remediation record cannot create a file. `sdd fix` takes that fix from the check itself.
      const remediations = records.flatMap((each) => each.remediation() ?? []).filter(({ operations }) => !operations);
      return [...records.map(({ finding }) => finding), ...remediations];
    },
  };
}
