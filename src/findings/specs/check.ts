// `sdd check`: it finds what is wrong with a tree of specs, tickets and trackers.
import { compareText, SPEC_TREE_CHECK } from '../../core/index.ts';
import { type Check, WHOLE_FILE } from '../checks/check.ts';
import type { CheckContext } from '../checks/configured.ts';
import { candidatesIn } from '../export/unplanned.ts';
import type { CandidateFile } from '../import/candidates.ts';
import type { Counting, Place, ReportedFinding, ReportedFix } from '../reports/report.ts';
import type { Fault } from './checks/fault.ts';
import { sourceFaults } from './checks/sources.ts';
import { decisionFaults, linkFaults, portalFaults } from './checks/specs.ts';
import { cycleFaults, ticketFaults, unreadablePages } from './checks/tickets.ts';
import { indexFaults, trackerFaults } from './checks/trackers.ts';
import type { Span } from './page.ts';
import type { TextChange } from './trackers.ts';
import { filesOf, overlaid, SpecTree } from './tree.ts';

export const TOOL = 'remedy sdd';
const COUNTING: Counting = { unit: 'utf16', countsBom: true };

/** Everything that is wrong with a spec-driven tree. `changed` are the source files that must have a header. */
export function faultsOf(tree: SpecTree, changed: ReadonlySet<string>): Fault[] {
  const ofTree = [unreadablePages, portalFaults, linkFaults, trackerFaults, indexFaults];
  const faults = [...ofTree, cycleFaults, ticketFaults, decisionFaults].flatMap((check) => [...check(tree)]);
  faults.push(...sourceFaults(tree, changed));
  return faults.sort((a, b) => compareText(a.path, b.path) || (a.line?.number ?? 0) - (b.line?.number ?? 0));
}

const placeOf = ({ start, end }: Span): Place => ({ kind: 'offsets', counting: COUNTING, start, end });

export function reportedFix({ edits, creates }: TextChange, title: string): ReportedFix {
  const placed = edits.map((edit) => ({ path: edit.path, place: placeOf(edit), text: edit.text, order: edit.order }));
  return { title, safety: 'safe', edits: placed, operations: creates?.map((path) => ({ kind: 'create', path })) };
}

export function reportedFault({ rule, severity, path, line, message, fix }: Fault): ReportedFinding {
  const fixes = fix ? [reportedFix(fix, fix.title)] : [];
  return { tool: TOOL, rule, severity, path, message, place: line && placeOf(line), fixes, selfEvident: true };
}

/** The faults by file, with the ids that a campaign would give them. */
export function identified(root: string, faults: Fault[]): { files: CandidateFile[]; byId: Map<string, Fault> } {
  const reported = new Map<ReportedFinding, Fault>(faults.map((fault) => [reportedFault(fault), fault]));
  const files = candidatesIn(root, [...reported.keys()]);
  const candidates = files.flatMap((file) => file.candidates);
  return { files, byId: new Map(candidates.map((each) => [each.finding.id, reported.get(each.reported) as Fault])) };
}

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
