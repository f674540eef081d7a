// Puts the fixes of all of a scan's rounds together as one proposal.
import type { Edit, Fix, PlanContent, SkippedFix, StateChange } from '../../core/index.ts';
import { compareText, Lines, numbersOf, sameState } from '../../core/index.ts';
import { bind, remainder } from '../../plans/remainder.ts';
import { pathsOf } from '../../plans/render.ts';
import { skipped, stateChangesOf, withConsequences } from '../../plans/skipped.ts';
import type { Proposal } from '../import/proposal.ts';
import type { Case, Reading } from './cases.ts';
import type { Rounds } from './rounds.ts';

/** The fixes of all rounds under other numbers, without those that were withdrawn or got no number. */
export function planOf(
  { state, base }: Rounds,
  numberOf: (known: Case) => number | undefined,
): { content: PlanContent; withdrawn: SkippedFix[] } {
  const fixes = state.cases.flatMap(({ fix }) => fix ?? []);
  const numbers = state.cases.map(numberOf);
  const unnumbered = fixes.filter(({ n }) => numbers[n] === undefined);
  const unselected = skipped(numbersOf(unnumbered), 'excluded', 'it was not selected');
  const out = withConsequences(fixes, [...state.withdrawn, ...unselected]);
  const whole = bind(fixes, base);
  const left = out.length ? remainder(whole, new Set(), new Set(numbersOf(out))) : whole;
  const renumber = (n: number): number => numbers[n] as number;
  const renumbered = left.fixes.map((fix): Fix => ({ ...fix, n: renumber(fix.n), needs: fix.needs?.map(renumber) }));
  const withdrawn = out.flatMap((skip) => (numbers[skip.n] === undefined ? [] : { ...skip, n: renumber(skip.n) }));
  return { content: { files: left.files, fixes: renumbered.sort((a, b) => a.n - b.n) }, withdrawn };
}

/** Tells the line of the checkout's own text that a finding of any round belongs to. */
export function checkoutLines({ state, base }: Rounds): (reading: Reading) => number {
  const lines = new Map<string, Lines>();
  return ({ finding: { path, span, line }, round }) => {
    const bytes = base.get(path)?.bytes;
    if (!round || !span || !bytes) return line;
    const offset = state.history.inBase(path, round, span.start);
    return lines.getOrInsertComputed(path, () => new Lines(bytes)).indexAt(offset) + 1;
  };
}

/** A later round's finding is on record with the text that it was found in, and is listed at the checkout's line. */
function shiftsToCheckout(rounds: Rounds, cases: readonly Case[]): StateChange {
  const lineOf = checkoutLines(rounds);
  const shifts = cases.map(({ kept }) => ({ n: kept.finding.n, shift: lineOf(kept) - kept.finding.line }));
  const moved = shifts.filter(({ shift }) => shift);
  return { members: numbersOf(moved), shifts: moved.map(({ shift }) => shift) };
}

/** All rounds as one proposal. The findings are numbered from 0, file by file. */
export function assemble(rounds: Rounds): Proposal {
  const byFile = [...Map.groupBy(rounds.state.cases, ({ kept }) => kept.fileFindings)];
  byFile.sort(([a], [b]) => compareText(a.path, b.path));
  const cases = byFile.flatMap(([, own]) => own.sort((a, b) => a.kept.finding.n - b.kept.finding.n));
  cases.forEach(({ kept }, n) => {
    kept.finding.n = n;
  });
  const findingsByFile = byFile.map(([file, own]) => ({ ...file, findings: own.map(({ kept }) => kept.finding) }));
  const { content, withdrawn } = planOf(rounds, ({ kept }) => kept.finding.n);
  const skips = cases.flatMap(({ skip }, n) => (skip ? { n, ...skip } : []));
  const ready: StateChange = { outcome: 'ready', members: numbersOf(content.fixes) };
  const stateChanges = [ready, ...stateChangesOf([...skips, ...withdrawn]), shiftsToCheckout(rounds, cases)];
  return { findingsByFile, content, stateChanges };
}

/** These files, and those that share a fix with them. */
export function connectedFiles(fixes: readonly Fix[], start: Iterable<string>): Set<string> {
  const linked = new Map<string, string[][]>();
  for (const paths of fixes.map(pathsOf))
    if (paths.length > 1) for (const path of paths) linked.getOrInsert(path, []).push(paths);
  const reached = new Set(start);
  for (const path of reached) for (const paths of linked.get(path) ?? []) for (const other of paths) reached.add(other);
  return reached;
}

/** One proposal of the rounds' and of one made against the checkout. Where they meet, that one is the last round. */
export function combine(rounds: Rounds, own: Proposal, other: Proposal): Proposal {
  const { base, state, count } = rounds;
  const isOutdated = (path: string): boolean =>
    base.has(path) && !sameState(base.get(path) ?? null, other.content.files.get(path) ?? null);
  const shared = connectedFiles(other.content.fixes, base.keys());
  const withdrawn = new Set(state.withdrawn.flatMap(({ n }) => pathsOf(state.cases[n]?.fix ?? { edits: [] })));
  const operated = new Set(own.content.fixes.flatMap((fix) => (fix.operations ? pathsOf(fix) : [])));
  const clashes: SkippedFix[] = [];
  const moved = other.content.fixes.map((fix): Fix => {
    const paths = pathsOf(fix);
    if (!paths.some((path) => shared.has(path))) return fix;
    const ranges = fix.edits.map((edit) => state.history.inLatest(edit.path, edit));
    const isBlocked = (path: string): boolean =>
      isOutdated(path) || withdrawn.has(path) || operated.has(path) || (base.has(path) && !!fix.operations);
    if (ranges.includes(undefined) || paths.some(isBlocked)) {
      const reason = "it meets a scanner's or a fixer's change; make a new report once that has landed";
      clashes.push({ n: fix.n, outcome: 'deferred', reason });
    }
    return { ...fix, round: count, edits: fix.edits.map((edit, index): Edit => ({ ...edit, ...ranges[index] })) };
  });
  const skips = withConsequences(moved, clashes);
  const out = new Set(numbersOf(skips));
  const fixes = [...own.content.fixes, ...moved.filter(({ n }) => !out.has(n))];
  return {
    findingsByFile: [...own.findingsByFile, ...other.findingsByFile],
    content: bind(fixes, new Map([...other.content.files, ...own.content.files])),
    stateChanges: [...own.stateChanges, ...other.stateChanges, ...stateChangesOf(skips)],
  };
}
