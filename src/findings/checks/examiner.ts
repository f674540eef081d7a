// Puts selections of one plan's fixes before every check.
import type { Baseline, CheckSummary, FileChange, Fix, FixSet, PlanContent } from '../../core/index.ts';
import { findingText, numbersOf } from '../../core/index.ts';
import { footprintsOf, render, resultingFiles } from '../../plans/render.ts';
import type { Ledger } from '../../platform/ledger/ledger.ts';
import type { Allowances, BaselinedCheck } from './baselines.ts';
import { BUILT_IN, builtInDelta } from './built-in.ts';
import { CheckFailure, type CheckFinding } from './check.ts';
import { type Delta, type IsOwnWork, isError, vetoing } from './delta.ts';
import { type FailedCheck, inFocus, shown } from './failure.ts';

export type CheckResult = { by: string; producer?: string; delta: Delta };

/** A selection that every check let through. */
export type Clearance = { selection: FixSet; changes: FileChange[]; results: CheckResult[] };

function ownWorkOf(plan: PlanContent, selection: FixSet, producer?: string): IsOwnWork | undefined {
  if (!producer) return undefined;
  const foreign = plan.fixes.filter((fix) => selection.has(fix.n) && fix.producer !== producer);
  const footprints = footprintsOf(plan, new Set(numbersOf(foreign)));
  return (path, { start, end }) =>
    !foreign.length || !footprints(path).some((edit) => edit.start <= end && start <= edit.end);
}

/**
 * A scanner's fix may bring about a finding that a later round fixes, as `let` does `prefer-const`. Leaving that later
 * fix out of a selection is no fault of the first, so each one left out excuses one error of its file and rule. A file
 * that the scanner found no error in must stay so.
 */
function unexcusedIn(delta: Delta, fixes: readonly Fix[], selection: FixSet, producer?: string): CheckFinding[] {
  const left = fixes.filter((fix) => fix.followsUp && fix.needs && fix.producer === producer && !selection.has(fix.n));
  const waiting = Map.groupBy(left, ({ followsUp }) => followsUp?.join('\0'));
  const failing = new Set([...delta.legacy, ...delta.resolved].filter(isError).map(({ path }) => path));
  return delta.introduced.filter(({ path, rule }) => !(failing.has(path) && waiting.get(`${path}\0${rule}`)?.pop()));
}

export class Examiner {
  private readonly plan: PlanContent;
  private readonly checks: readonly BaselinedCheck[];
  private readonly baseline: Baseline;
  private readonly later: readonly Fix[];
  /** The last selection that passed them all. */
  cleared?: Clearance;
  private hasFailed = false;

  /** @param later fixes that other plans of the campaign will offer */
  constructor(plan: PlanContent, checks: readonly BaselinedCheck[], baseline: Baseline, later: readonly Fix[] = []) {
    this.plan = plan;
    this.checks = checks;
    this.baseline = baseline;
    this.later = later;
  }

  private async failedCheckOf(by: string, errorsOf: () => Promise<CheckFinding[]>): Promise<FailedCheck | null> {
    try {
      const errors = await errorsOf();
      return errors.length ? { by, errors } : null;
    } catch (error) {
      if (!(error instanceof CheckFailure)) throw error;
      this.hasFailed = true;
      return { by, errors: [], failure: error.message };
    }
  }

  /** Without any fix. A check that has given no verdict is run again, since it may have stopped working. */
  async examineBase(): Promise<FailedCheck | null> {
    for (const check of this.checks) {
      const failedCheck = await this.failedCheckOf(check.label, async () => {
        const findings = await (this.hasFailed ? check.refresh() : check.baseline());
        return this.baseline === 'absolute' ? findings.filter(isError) : [];
      });
      if (failedCheck) return failedCheck;
    }
    return null;
  }

  /** The first check's objection to a selection. */
  examine = async (selection: FixSet, focus?: FailedCheck): Promise<FailedCheck | null> => {
    if (!selection.size) return this.examineBase();
    const changes = render(this.plan, selection);
    const overlay = new Map([...this.plan.files, ...resultingFiles(changes)]);
    const results: CheckResult[] = [];
    const unexcused = (delta: Delta, producer?: string): CheckFinding[] =>
      unexcusedIn(delta, [...this.plan.fixes, ...this.later], selection, producer);
    const ask = (
      by: string,
      producer: string | undefined,
      deltaOf: () => Promise<Delta>,
    ): Promise<FailedCheck | null> =>
      this.failedCheckOf(by, async () => {
        if (focus && focus.by !== by) return [];
        const delta = await deltaOf();
        results.push({ by, producer, delta });
        const judged = this.baseline === 'delta' ? { ...delta, introduced: unexcused(delta, producer) } : delta;
        return focus?.failure === undefined ? inFocus(vetoing(judged, this.baseline), focus) : [];
      });

    let failedCheck = await ask(BUILT_IN, undefined, () => builtInDelta(changes));
    for (const each of this.checks) {
      const { producer } = each.check;
      const isOwnWork = ownWorkOf(this.plan, selection, producer);
      const allowances: Allowances = { isOwnWork, unexcused: (delta) => unexcused(delta, producer) };
      failedCheck ??= await ask(each.label, producer, () => each.delta(overlay, changes, allowances));
    }
    if (!failedCheck && !focus) this.cleared = { selection, changes, results };
    return failedCheck;
  };
}

const LISTED = 200;

/** Keeps what the checks found beside a plan's vetoes, for its summary. */
export function recordResults(ledger: Ledger, plan: string, results: readonly CheckResult[]): void {
  const summaries = results.map(({ by, delta }): CheckSummary => {
    const resolved = delta.resolved.map(shown);
    const isCut = resolved.length > LISTED;
    return {
      plan,
      check: by,
      introducedCount: delta.introduced.length,
      introduced: delta.introduced.slice(0, LISTED).map(shown),
      legacyCount: delta.legacy.length,
      resolvedCount: resolved.length,
      resolved: resolved.slice(0, LISTED),
      listing: isCut ? ledger.blobs.put(Buffer.from(`${resolved.map(findingText).join('\n')}\n`)) : undefined,
    };
  });
  const kept = summaries.filter(({ check, legacyCount }) => check !== BUILT_IN || legacyCount > 0);
  ledger.checkSummaries.set(plan, kept);
}
