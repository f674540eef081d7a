// The checks that every plan gets: syntax errors, secrets and conflict markers.
import type { Baseline, FileChange, FileState, Fix, FixSet, PlanContent, SkippedFix } from '../../core/index.ts';
import { Lines, numbersOf, PositionMap } from '../../core/index.ts';
import { changesOf, pathsOf, render } from '../../plans/render.ts';
import { withConsequences } from '../../plans/skipped.ts';
import { type Dialect, dialectsOf, type SyntaxFault } from '../../platform/parsers/syntax/dialects.ts';
import { parseAll } from '../../platform/parsers/syntax/pool.ts';
import { type CheckFinding, siteOf } from './check.ts';
import { compare, type Delta, vetoing } from './delta.ts';
import { attribute, type Examine, inFocus } from './failure.ts';
import { redact, secretsIn } from './secrets.ts';

export const BUILT_IN = 'built-in check';
// One file's search may parse this much, so it is bounded however many of its fixes are bad.
const SEARCH_BYTES = 64 * 2 ** 20;
const FEWEST_RUNS = 50;
const MOST_RUNS = 5000;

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

async function vetoesIn(
  change: FileChange,
  plan: PlanContent,
  among: FixSet,
  baseline: Baseline,
): Promise<SkippedFix[]> {
  const here = new Set(numbersOf(plan.fixes)).intersection(among);
  const selected = plan.fixes.filter(({ n }) => here.has(n));
  const fixes = selected.map((fix) => ({ ...fix, needs: fix.needs?.filter((n) => here.has(n)) }));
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
    causes.push(await vetoesIn(change, part, selection, baseline));
  }
  const vetoes = withConsequences(plan.fixes, causes.flat());
  const gone = new Set(numbersOf(vetoes));
  // A fix that reaches into other files leaves those in a state that nothing has read yet.
  const standsAlone = (fix: Fix): boolean => pathsOf(fix).length < 2 && !fix.needs?.length && fix.group === undefined;
  const isSettled = plan.fixes.every((fix) => !gone.has(fix.n) || standsAlone(fix));
  if (isSettled) return { vetoes, delta };
  const rest = await builtInVetoes(plan, new Set([...selection].filter((n) => !gone.has(n))), baseline);
  return { vetoes: [...vetoes, ...rest.vetoes.filter(({ n }) => !gone.has(n))], delta };
}

// A row of equals signs is left out, since it also underlines headings.
const CONFLICT_MARKER = /^(?:<{7}|>{7}|\|{7})(?= |\r?$)/gm;

function findingsIn(path: string, file: FileState | null): CheckFinding[] {
  if (!file) return [];
  const text = file.bytes.toString('latin1');
  const markers = /<{7}|>{7}|\|{7}/.test(text) ? [...text.matchAll(CONFLICT_MARKER)] : [];
  const secrets = secretsIn(text);
  if (!markers.length && !secrets.length) return [];
  const lines = new Lines(file.bytes);
  const at = (rule: string, message: string, start: number, end: number): CheckFinding => ({
    rule,
    message,
    severity: 'error',
    path,
    ...siteOf(lines, { start, end }),
  });
  return [
    ...markers.map(({ index }) => at('conflict-marker', 'a merge conflict marker', index, index + 7)),
    ...secrets.map(({ kind, start, end }) => at('secret', `what looks like ${kind}`, start, end)),
  ];
}

/** Secrets and conflict markers in the changed files. The old bytes are read only where the new ones hold any. */
export function patternDelta(changes: readonly FileChange[]): Delta {
  const found = changes.map(({ path, newPath, after }) => findingsIn(newPath ?? path, after));
  const flagged = changes.filter((_, index) => found[index]?.length);
  return compare(
    flagged.flatMap(({ path, before }) => findingsIn(path, before)),
    found.flat(),
    flagged,
  );
}

function findingOf(path: string, { message, line }: SyntaxFault): CheckFinding {
  return { rule: 'syntax', message: redact(message), severity: 'error', path, line, text: '' };
}

/** A file that fails its strictest dialect. It is introduced unless the old file failed every dialect that this one does. */
async function isIntroduced({ path, newPath = path, before, after }: FileChange): Promise<boolean> {
  const fails = async (name: string, dialect: Dialect, bytes: Buffer): Promise<boolean> =>
    (await parseAll([{ path: name, dialect, bytes }]))[0] !== undefined;
  for (const dialect of dialectsOf(newPath)) {
    // Nothing says that the reader of a new JSON file refuses comments.
    if (!before && dialect === 'json') continue;
    if (before?.bytes.length && (await fails(path, dialect, before.bytes))) continue;
    return !!after && (await fails(newPath, dialect, after.bytes));
  }
  return false;
}

/**
 * Syntax errors in the changed files. A parser stops at the first, so a file that it could not read before the change
 * is legacy as a whole: it may be in a dialect that the parser does not know.
 */
export async function syntaxDelta(changes: readonly FileChange[]): Promise<Delta> {
  const sources = changes.flatMap((change) => {
    const path = change.newPath ?? change.path;
    const [dialect] = dialectsOf(path);
    return dialect && change.after ? [{ change, path, dialect, bytes: change.after.bytes }] : [];
  });
  const faults = await parseAll(sources.map(({ path, dialect, bytes }) => ({ path, dialect, bytes })));
  const delta: Delta = { introduced: [], legacy: [], resolved: [] };
  for (const [index, { change, path, dialect, bytes }] of sources.entries()) {
    const fault = faults[index];
    if (!fault) continue;
    if (await isIntroduced(change)) delta.introduced.push(findingOf(path, fault));
    // JSON with comments is no error, not even an old one.
    else if (dialect !== 'json' || (await parseAll([{ path, dialect: 'jsonc', bytes }]))[0])
      delta.legacy.push(findingOf(path, fault));
  }
  return delta;
}
