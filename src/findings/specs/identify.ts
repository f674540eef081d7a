import { candidatesIn } from '../export/unplanned.ts';
import type { CandidateFile } from '../import/candidates.ts';
import type { ReportedFinding } from '../reports/report.ts';
import { reportedFault } from './check.ts';
import type { Fault } from './checks/fault.ts';

/** The faults by file, with the ids that a campaign would give them. */
export function identified(
  root: string,
  faults: readonly Fault[],
): { files: CandidateFile[]; byId: Map<string, Fault> } {
  const reported = new Map<ReportedFinding, Fault>(faults.map((fault) => [reportedFault(fault), fault]));
  const files = candidatesIn(root, [...reported.keys()]);
  const candidates = files.flatMap((file) => file.candidates);
  return { files, byId: new Map(candidates.map((each) => [each.finding.id, reported.get(each.reported) as Fault])) };
}
