// Applies the routing policy to the findings that a campaign takes in.
import type { Coverage, FileFindings, Route, SkipReason } from '../../core/index.ts';
import { policyCoverage, type Router } from '../routing/router.ts';
import type { Candidate, CandidateFile } from './candidates.ts';

/** What an imported record says, where the file itself gives no reason. */
function recordedRoute({ finding: { record } }: Candidate): Route | undefined {
  if (!record || record.routing === 'proposed') return undefined;
  const stated = record.coverage.find(({ analyzer }) => analyzer === 'finding-policy')?.reason;
  const reason = stated?.replace(`${record.routing}: `, '') ?? 'its record says so';
  return { routing: record.routing, reason, generator: record.generator };
}

/**
 * The route of a finding's own file, or else of another file that its fix edits.
 * @param isPlain whether nothing in its own file has a route
 */
function routeOf(router: Router, { finding }: Candidate, inFile: CandidateFile, isPlain: boolean): Route | undefined {
  const { path: own, files, seen } = inFile;
  const edits = finding.remediations[0]?.edits ?? [];
  const cites = finding.rule.endsWith('-reference') && finding.record ? 'link' : undefined;
  const staysHere = edits.every(({ path }) => path === own);
  if (staysHere && isPlain) return undefined;
  for (const path of staysHere ? [own] : new Set([own, ...edits.map((edit) => edit.path)])) {
    const file = path === own ? seen : files.seenAt(path);
    if (!file?.exists) continue;
    const changed = staysHere ? edits : edits.filter((edit) => edit.path === path);
    const ranges = changed.length || path !== own || !finding.span ? changed : [finding.span];
    const route = router.route({ path, text: file.text, ranges, cites });
    if (route) return route;
  }
  return undefined;
}

/** Routes a file's findings, from whatever source. Their status stays as it is. */
export function routeFindings(router: Router, file: CandidateFile, candidates: readonly Candidate[]): void {
  const isPlain = !!file.seen?.exists && !router.mayRoute(file.path, file.seen.text);
  for (const candidate of candidates) {
    const route = routeOf(router, candidate, file, isPlain) ?? recordedRoute(candidate);
    if (route) candidate.finding.route = route;
  }
}

/** Why its route keeps a finding's fix out of a plan. */
export function routedSkip({ finding, reported }: Candidate, allowsUnsafe: boolean): SkipReason | undefined {
  if (!finding.route) return undefined;
  const { routing, reason } = finding.route;
  if (routing === 'excluded') return { outcome: 'excluded', reason };
  if (routing === 'pending-version') return { outcome: 'excluded', reason: `${routing}: ${reason}` };
  if (!finding.remediations.length) return { outcome: 'no-fix', reason: `${routing}: ${reason}` };
  // A patch or a proposal is somebody's interpretation already.
  if (reported.selfEvident || allowsUnsafe) return undefined;
  return { outcome: 'unsafe', reason: `${routing}: ${reason}; plan it with --unsafe or --id` };
}

/** One entry for each file and route, so that what policy set aside stays in view. */
export function routingCoverage(findingsByFile: readonly FileFindings[]): Coverage[] {
  return findingsByFile.flatMap(({ path, findings }) => {
    const routes = new Map(findings.flatMap(({ route }) => (route ? [[route.reason, route] as const] : [])));
    return Array.from(routes.values(), (route) => policyCoverage(path, route));
  });
}
