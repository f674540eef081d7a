import type { Baseline, FileChange, Fix, FixSet, PlanContent, SkippedFix } from '../../core/index.ts';
import { numbersOf, PositionMap } from '../../core/index.ts';
import { changesOf, pathsOf, render } from '../../plans/render.ts';
import { withConsequences } from '../../plans/skipped.ts';
import { type Delta, vetoing } from './delta.ts';
import { attribute, type Examine, inFocus } from './failure.ts';
import { patternDelta } from './patterns.ts';
import { syntaxDelta } from './syntax.ts';

export const BUILT_IN = 'built-in check';
// One file's search may parse this much, so it is bounded however many of its fixes are bad.
const SEARCH_BYTES = 64 * 2 ** 20;
const [FEWEST_RUNS, MOST_RUNS] = [50, 5000];

/** Reads the changed files in memory for syntax errors, secrets and conflict markers. It runs none of their text. */
export async function builtInDelta(changes: readonly FileChange[]): Promise<Delta> {
  const parsing = syntaxDelta(changes);
  const patterns = patternDelta(changes);
  const syntax = await parsing;
  const introduced = [...patterns.introduced, ...syntax.introduced];
  return { introduced, legacy: [...patterns.legacy, ...syntax.legacy], resolved: patterns.resolved };
}

/** For each of these files, the plan's fixes cut down to what they do to it. */
function fixesByFile(plan: PlanContent, paths: ReadonlySet<string>): Map<string, Fix[]> {
  const byFile = new Map<string, Fix[]>();
  for (const fix of plan.fixes) {
    for (const file of pathsOf(fix).filter((path) => paths.has(path))) {
      const isHere = ({ path }: { path: string }): boolean => path === file;
      const part = { ...fix, edits: fix.edits.filter(isHere), operations: fix.operations?.filter(isHere) };
      byFile.getOrInsert(file, []).push(part);
    }
  }
  return byFile;
}

async function vetoesInFile(
  change: FileChange,
  plan: PlanContent,
  selection: FixSet,
  baseline: Baseline,
): Promise<SkippedFix[]> {
  const here = new Set(numbersOf(plan.fixes).filter((n) => selection.has(n)));
  const fixes = plan.fixes
    .filter(({ n }) => here.has(n))
    .map((fix) => ({ ...fix, needs: fix.needs?.filter((n) => here.has(n)) }));
  const unchanged = { path: change.path, before: change.before, after: change.before, map: new PositionMap([]) };
  const examine: Examine = async (tried, focus) => {
    if (!tried.size && baseline === 'delta') return null;
    const delta = await builtInDelta(tried.size ? render(plan, tried) : [unchanged]);
    const errors = inFocus(vetoing(delta, baseline), focus);
    return errors.length ? { by: BUILT_IN, errors } : null;
  };
  const runs = Math.max(FEWEST_RUNS, Math.min(MOST_RUNS, SEARCH_BYTES / (change.after?.bytes.length ?? 0)));
  const found = await attribute({ plan, fixes, examine, budget: { runs }, isDeterministic: true });
  return Array.isArray(found) ? found : [];
}

export interface BuiltInResult {
  /** With the fixes that need those. */
  vetoes: SkippedFix[];
  /** Of the selection as it was given. */
  delta: Delta;
}

/** Takes out of a selection the fixes that the built-in checks object to. Each file is searched on its own. */
export async function builtInVetoes(plan: PlanContent, selection: FixSet, baseline: Baseline): Promise<BuiltInResult> {
  const changes = changesOf(plan, selection);
  const delta = await builtInDelta(changes);
  const faulty = new Set(vetoing(delta, baseline).map(({ path }) => path));
  if (!faulty.size) return { vetoes: [], delta };

  const failing = changes.filter(({ path, newPath }) => faulty.has(newPath ?? path));
  const byFile = fixesByFile(plan, new Set(failing.map(({ path }) => path)));
  const causes: SkippedFix[][] = [];
  for (const change of failing) {
    const part = { files: plan.files, fixes: byFile.get(change.path) ?? [] };
    causes.push(await vetoesInFile(change, part, selection, baseline));
  }
  const vetoes = withConsequences(plan.fixes, causes.flat());
  const gone = new Set(numbersOf(vetoes));
  // A fix that reaches into other files leaves those in a state that nothing has read yet.
  const isSettled = plan.fixes.every(
    (fix) => !gone.has(fix.n) || (pathsOf(fix).length < 2 && !fix.needs?.length && fix.group === undefined),
  );
  if (isSettled) return { vetoes, delta };
  const rest = await builtInVetoes(plan, new Set([...selection].filter((n) => !gone.has(n))), baseline);
  return { vetoes: [...vetoes, ...rest.vetoes.filter(({ n }) => !gone.has(n))], delta };
}
