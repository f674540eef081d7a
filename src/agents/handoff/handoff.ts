// Builds a handoff, which tells a coding agent where to start, what to read, where to edit and what to run.
import type { AgentHandoffV1, Caveats, Config, Coverage } from '../../core/index.ts';
import { clip, counted, folderOf, InputError, liesIn, some } from '../../core/index.ts';
import { HANDOFF_BOUNDS } from '../../core/model/handoff.ts';
import { joined } from '../../findings/docs/destinations.ts';
import { generatedRegions } from '../../plans/generated.ts';
import { generatorMatcher, pathMatcher } from '../../plans/matching.ts';
import { isMarkdown } from '../../platform/parsers/markdown/parse.ts';
import type { Library } from './reading.ts';
import type { Imports } from './related.ts';
import { checksFor, type Survey, shownPath } from './target.ts';

const LONGEST_PATH = 512;
const LONGEST_CHECK = 256;

export interface HandoffContext extends Survey {
  config: Config;
  library: Library;
  imports: Imports;
}

function editRootsOf({ snapshot, config }: HandoffContext, target: string): string[] {
  const allowed = config.allowedRoots ?? ['.'];
  if (pathMatcher(config.protected ?? [])(target) || generatorMatcher(config.generated ?? [])(target)) return [];
  const folder = snapshot.folders.has(target) ? target : folderOf(target);
  // A file at the root gives no licence to edit everything.
  const widest = [folder || target, target].find((each) => pathMatcher(allowed)(shownPath(each)));
  if (widest !== undefined) return [shownPath(widest)];
  return allowed.filter((root) => liesIn(target, joined('', root) ?? root));
}

/** What in the target must not be edited by hand. */
function warningsAbout({ snapshot, config }: HandoffContext, target: string): string[] {
  const files = [...snapshot.entries.keys()].filter((file) => liesIn(target, file)).sort();
  const bytes = snapshot.isFile(target) && snapshot.read(target);
  const regions = bytes instanceof Buffer ? generatedRegions(target, bytes) : [];
  const kinds = [
    { paths: config.protected ?? [], says: 'The settings protect' },
    ...(config.generated ?? []).map(({ paths, generator }) => ({ paths, says: `\`${generator}\` generates` })),
  ];
  return [
    ...kinds.flatMap(({ paths, says }) => {
      const matching = files.filter(pathMatcher(paths));
      return matching.length ? `Do not edit: ${says} ${some(matching)}.` : [];
    }),
    ...new Set(
      regions.map(({ generator }) => `Do not edit between the generated markers: ${generator} writes that text.`),
    ),
  ];
}

/** A handoff with the legacy fields alone. Whatever a bound leaves out, a note says so. */
export function handoffFor(context: HandoffContext, target: string): AgentHandoffV1 {
  const { snapshot, packages, library, imports, config } = context;
  if (!snapshot.has(target))
    throw new InputError(`${target} is not a file or folder of this repository, or git ignores it`);
  if (target.length > LONGEST_PATH)
    throw new InputError(`A handoff holds no path longer than ${LONGEST_PATH} characters`);
  const overflow: string[] = [];
  const bounded = <T>(field: keyof typeof HANDOFF_BOUNDS, items: readonly T[], fits: (item: T) => boolean): T[] => {
    const kept = items.filter(fits).slice(0, HANDOFF_BOUNDS[field]);
    if (kept.length < items.length)
      overflow.push(`${field} lists ${kept.length} of ${items.length}; the format has no room for the rest.`);
    return kept;
  };
  const isShort = (path: string): boolean => path.length <= LONGEST_PATH;

  const path = shownPath(target);
  const own = packages.find(({ folder }) => folder === target);
  const type = own ? 'package' : snapshot.folders.has(target) ? 'area' : isMarkdown(target) ? 'document' : 'module';
  const { documents, humanDoc, isCited } = library.about(target);
  const readBeforeEditing = bounded('readBeforeEditing', documents, isShort);
  const commands = [...checksFor(context, config, target), ...(isCited || type === 'document' ? ['remedy audit'] : [])];
  const lists = {
    editRoots: bounded('editRoots', editRootsOf(context, target), isShort),
    checks: bounded('checks', commands, ({ length }) => length <= LONGEST_CHECK),
    related: bounded('related', imports.relatedTo(target), (each) => [each.path, ...each.evidence].every(isShort)),
  };
  const notes = [
    ...overflow,
    ...(documents.length ? [] : ['No current document describes this path.']),
    ...(commands.length ? [] : ['No check is known for this path.']),
    ...(lists.editRoots.length ? [] : ['The settings let no fix write here.']),
    ...warningsAbout(context, target),
  ];
  const room = HANDOFF_BOUNDS.notes;
  if (notes.length > room)
    notes.splice(room - 1, Infinity, `${counted(notes.length - room + 1, 'more note')} left out.`);
  return {
    type: 'agent-handoff',
    schemaVersion: 1,
    source: 'remedy',
    target: { type, id: clip(own?.name || path, 256), path },
    startHere: type === 'document' ? path : (readBeforeEditing[0] ?? path),
    readBeforeEditing,
    ...lists,
    notes: notes.map((note) => clip(note, 1024)),
    humanDoc: humanDoc && isShort(humanDoc) ? humanDoc : null,
  };
}

/** The root, each package, and the folders at the top and under `src` and `lib`. */
export function indexedTargets({ snapshot, packages }: Survey): string[] {
  const areas = [...snapshot.folders].filter((folder) => /^((src|lib)\/)?[^./][^/]*$/.test(folder));
  return [...new Set(['', ...packages.map(({ folder }) => folder), ...areas])].sort();
}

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
