import type { CandidateFile } from '../intake/candidates.js';
import { candidatesIn } from '../presenting/unplanned.js';
import type { ReportedFinding } from '../reports/report.js';
import { reportedFault } from './check.js';
import type { Fault } from './checks/fault.js';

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
