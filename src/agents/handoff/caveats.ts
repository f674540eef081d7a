import { type Caveats, type Coverage, clip, counted, liesIn } from '../../core/index.ts';
import { HANDOFF_BOUNDS } from '../../core/model/handoff.ts';
import { shownPath } from './target.ts';

/** What is known to be open or unknown in a whole repository. */
export interface Knowledge {
  /** Each with the paths that it concerns. */
  pending: (Caveats['pendingFindings'][number] & { paths: string[] })[];
  analyzed: Caveats['analyzed'];
  coverage: Coverage[];
  /** Whether a coverage entry's scope is a path. Any other scope may concern every target. */
  isPath(scope: string): boolean;
}

/** The part that concerns one target. What a bound leaves out is stated first in `coverage`. */
export function caveatsFor(knowledge: Knowledge, target: string): Caveats {
  const concerns = (path: string): boolean => liesIn(target, path) || liesIn(path, target);
  const pending = knowledge.pending.filter(({ paths }) => paths.some(concerns));
  const mayConcern = (scope: string): boolean => scope === '.' || !knowledge.isPath(scope) || concerns(scope);
  const coverage = knowledge.coverage.filter(({ scope }) => mayConcern(scope));
  const partial = (reason: string) => ({ scope: shownPath(target), status: 'partial' as const, reason });
  const unlisted = pending.length - HANDOFF_BOUNDS.pendingFindings;
  const entries = [
    ...(unlisted > 0 ? [partial(`pendingFindings leaves out ${counted(unlisted, 'more finding')}`)] : []),
    ...coverage.map(({ analyzer, scope, status, reason }) => ({
      scope,
      status,
      reason: clip(reason ? `${analyzer}: ${reason}` : analyzer, 1024),
    })),
  ];
  const excess = entries.length - HANDOFF_BOUNDS.coverage;
  if (excess > 0) entries.unshift(partial(`coverage leaves out ${excess + 1} more entries`));
  const pendingFindings = pending.slice(0, HANDOFF_BOUNDS.pendingFindings).map(({ paths: _, ...finding }) => finding);
  return { pendingFindings, analyzed: knowledge.analyzed, coverage: entries.slice(0, HANDOFF_BOUNDS.coverage) };
}
