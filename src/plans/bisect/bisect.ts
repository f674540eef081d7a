// Searches a failing selection for the fixes that make it fail, and keeps the rest.
import { type Fix, type FixSet, numbersOf, required, type SearchBudget } from '../../core/index.ts';
import { withDependants, withNeeds } from '../selection.ts';
import type { Suspects } from './suspects.ts';
import { type Asking, BudgetSpent, isIn, Trials, type Unit, unitsOf } from './trials.ts';

export interface Case<Failure> {
  /** The fixes on trial. Each needs only others of them. */
  fixes: readonly Fix[];
  budget: SearchBudget;
  /** The fixes that a failure points at. They only order the search: a wrong hint costs runs, never a wrong verdict. */
  suspectsOf(failure: Failure, selection: FixSet): Suspects;
  /** Where a run looks for one kind of failure only, its pass says nothing about another kind. */
  kindOf?(failure: Failure): unknown;
  /** Set where a selection always fares the same, so that no run is repeated. */
  isDeterministic?: boolean;
}

export interface Conviction<Failure> {
  unit: Unit;
  /** The fixes that it fails with. None when it fails alone. */
  partners: number[];
  failure: Failure;
}

export type Judgement<Failure> =
  /** It fails without any fix, so no fix is to blame. */
  | { kind: 'broken'; failure: Failure }
  /** The last run passed over exactly `passed`, unless that is empty. The budget left `undecided` untested. */
  | { kind: 'judged'; passed: FixSet; convictions: Conviction<Failure>[]; undecided: FixSet };

const NONE: FixSet = new Set();
const CONFIRMATIONS = 2;
const CONFIRMATIONS_WHEN_FLAKY = 5;
// A failure that takes more fixes than this is pinned on the one that tips it.
const LARGEST_COMBINATION = 4;

class Search<Failure> {
  private readonly subject: Case<Failure>;
  private readonly trials: Trials<Failure>;
  private units: Unit[] = [];
  private convictions: Conviction<Failure>[] = [];
  /** The fixes that are not culprits, and need none. */
  private remaining: FixSet;
  /** The most that has passed together. It only grows, so that no later culprit is sought in it again. */
  private cleared = NONE;
  private suspects: Suspects = { onLines: [], inFiles: [] };
  private kind: unknown;
  private isFlaky = false;

  constructor(subject: Case<Failure>) {
    this.subject = subject;
    this.trials = new Trials(subject.budget);
    this.remaining = new Set(numbersOf(subject.fixes));
  }

  *judge(): Asking<Failure, Judgement<Failure>> {
    let failure = yield* this.trials.insist(this.remaining, 'verify');
    if (failure === null) return this.judged(this.remaining);
    let broken = yield* this.trials.insist(NONE, 'baseline');
    this.units = unitsOf(this.subject.fixes);
    try {
      while (failure !== null && broken === null) {
        this.suspects = this.subject.suspectsOf(failure, this.remaining);
        const kind = this.subject.kindOf?.(failure);
        if (kind !== this.kind) this.cleared = NONE;
        this.kind = kind;
        const { passes } = this.trials;
        const conviction = yield* this.findCulprit();
        // Nothing but failures is also what a gate looks like that has just stopped working.
        const isDoubtful = passes === this.trials.passes && !this.subject.isDeterministic;
        if (isDoubtful) broken = yield* this.trials.run(NONE, 'baseline');
        if (broken !== null) break;
        if (conviction) this.setConvictions([...this.convictions, conviction]);
        failure = yield* this.verify();
        if (failure === null) failure = yield* this.hearAppeals();
      }
    } catch (error) {
      if (!(error instanceof BudgetSpent)) throw error;
      return yield* this.settleForLess();
    }
    return broken === null ? this.judged(this.remaining) : { kind: 'broken', failure: broken };
  }

  private judged(passed: FixSet): Judgement<Failure> {
    return { kind: 'judged', passed, convictions: this.convictions, undecided: this.remaining.difference(passed) };
  }

  private remainingAfter(convictions: readonly Conviction<Failure>[]): FixSet {
    const { fixes } = this.subject;
    const convicted = convictions.flatMap(({ unit }) => unit);
    return new Set(numbersOf(fixes)).difference(withDependants(fixes, convicted));
  }

  private setConvictions(convictions: Conviction<Failure>[]): void {
    this.convictions = convictions;
    this.remaining = this.remainingAfter(convictions);
  }

  private joined(base: FixSet, units: readonly Unit[]): FixSet {
    return withNeeds(this.subject.fixes, [...base, ...units.flat()]);
  }

  private *verify(): Asking<Failure, Failure | null> {
    return this.trials.hasJustPassed(this.remaining) ? null : yield* this.trials.run(this.remaining, 'verify');
  }

  /** If that is all that stands, a pass ends the search, so it must be a complete run. */
  private retry(selection: FixSet): Asking<Failure, Failure | null> {
    return this.trials.run(selection, selection.size === this.remaining.size ? 'verify' : 'confirm');
  }

  /** Null if the selection passes once. A pass after a failure shows that the gate is flaky. */
  private *failsRepeatedly(selection: FixSet, times: number): Asking<Failure, Failure | null> {
    let failure: Failure | null;
    do {
      const hasFailed = this.trials.failuresInARow(selection) > 0;
      failure = yield* this.retry(selection);
      if (hasFailed && failure === null) this.isFlaky = true;
    } while (failure !== null && this.trials.failuresInARow(selection) < times);
    return failure;
  }

  private confirm(selection: FixSet): Asking<Failure, Failure | null> {
    const times = this.isFlaky ? CONFIRMATIONS_WHEN_FLAKY : CONFIRMATIONS;
    return this.failsRepeatedly(selection, this.subject.isDeterministic ? 1 : times);
  }

  /**
   * The first unit that makes `base` fail, given that all of them do.
   * @param named how many lead because the output names their lines, and their lines or files
   */
  private *firstToFail(
    base: FixSet,
    units: readonly Unit[],
    named: readonly number[],
    onPass?: (selection: FixSet) => void,
  ): Asking<Failure, number> {
    let passing = 0;
    let failing = units.length;
    const [first, second] = [...new Set(named)].filter((count) => count > 0 && count < failing);
    for (let probe = first; failing - passing > 1; probe = undefined) {
      // Until the named files are cleared, all the others count as one candidate.
      const limit = second !== undefined && passing < second ? Math.min(failing, second + 1) : failing;
      const count = probe ?? (passing + limit) >> 1;
      const selection = this.joined(base, units.slice(0, count));
      let failure = yield* this.trials.run(selection, 'narrow');
      if (failure !== null && this.isFlaky) failure = yield* this.failsRepeatedly(selection, CONFIRMATIONS);
      if (failure !== null) failing = count;
      else {
        passing = count;
        onPass?.(selection);
      }
    }
    return passing;
  }

  /** The units that could be the culprit, the most suspect first. */
  private lineUp(): { units: Unit[]; named: number[] } {
    const open = this.units.filter((unit) => isIn(this.remaining, unit) && !isIn(this.cleared, unit));
    const onLines = this.joined(NONE, [this.suspects.onLines]);
    const inFiles = this.joined(onLines, [this.suspects.inFiles]);
    const first = open.filter((unit) => isIn(onLines, unit));
    const second = open.filter((unit) => isIn(inFiles, unit) && !isIn(onLines, unit));
    const others = open.filter((unit) => !isIn(inFiles, unit));
    return { units: [...first, ...second, ...others], named: [first.length, first.length + second.length] };
  }

  /** Undefined when the failure did not come again. */
  private *findCulprit(): Asking<Failure, Conviction<Failure> | undefined> {
    const { units, named } = this.lineUp();
    if (!units.length) {
      // What passed before fails now.
      this.cleared = NONE;
      this.isFlaky = true;
      return undefined;
    }
    const index = yield* this.firstToFail(this.cleared, units, named, (selection) => {
      this.cleared = selection;
    });
    const unit = required(units[index], 'The suspect');
    const alone = this.joined(NONE, [unit]);
    const failureAlone = yield* this.confirm(alone);
    if (failureAlone !== null) return { unit, partners: [], failure: failureAlone };

    const together = this.joined(this.cleared, [unit]);
    const failure = together.size === alone.size ? null : yield* this.retry(together);
    if (failure !== null) return yield* this.findPartners(unit, alone);
    this.isFlaky = true;
    this.cleared = together;
    return undefined;
  }

  /** The unit passes alone and fails with the cleared fixes: finds the fewest of those that it takes. */
  private *findPartners(unit: Unit, alone: FixSet): Asking<Failure, Conviction<Failure> | undefined> {
    let combination = alone;
    let candidates = this.units.filter((other) => isIn(this.cleared, other));
    for (let size = 2; size <= LARGEST_COMBINATION + 1; size++) {
      candidates = candidates.filter((other) => !isIn(combination, other));
      if (!candidates.length) break;
      const index = size > LARGEST_COMBINATION ? 0 : yield* this.firstToFail(combination, candidates, []);
      const added = size > LARGEST_COMBINATION ? candidates : candidates.slice(index, index + 1);
      combination = this.joined(combination, added);
      const failure = yield* this.confirm(combination);
      if (failure !== null) return { unit, partners: [...combination.difference(alone)], failure };
      candidates = candidates.slice(0, index);
    }
    this.isFlaky = true;
    return undefined;
  }

  /**
   * Tries each culprit once more among all that passes: a later fix may mend it, or its partner may be gone.
   * The last one needs no second try, since that is how it was found. Ends on a run over what is then left.
   */
  private *hearAppeals(): Asking<Failure, Failure | null> {
    this.cleared = this.remaining;
    for (const appellant of this.convictions.slice(0, -1)) {
      const others = this.convictions.filter((conviction) => conviction !== appellant);
      const selection = this.remainingAfter(others);
      if (selection.size === this.remaining.size || (yield* this.trials.run(selection, 'verify')) !== null) continue;
      this.setConvictions(others);
      this.cleared = this.remaining;
    }
    return yield* this.verify();
  }

  /** Out of budget: keeps all but the files last named if that passes, and otherwise what was cleared. */
  private *settleForLess(): Asking<Failure, Judgement<Failure>> {
    const { inFiles, inOtherFiles = [] } = this.suspects;
    const uncleared = new Set(inFiles).difference(this.cleared);
    const suspected = withDependants(this.subject.fixes, [...uncleared, ...inOtherFiles]);
    const hope = this.remaining.difference(suspected);
    const isWorthARun = hope.size > this.cleared.size && !this.trials.failuresInARow(hope);
    for (const selection of isWorthARun ? [hope, this.cleared] : [this.cleared]) {
      if (this.trials.hasJustPassed(selection)) return this.judged(selection);
      if (this.trials.runsLeft < 1 || (!selection.size && !this.convictions.length)) break;
      if ((yield* this.trials.insist(selection, 'verify')) === null) return this.judged(selection);
    }
    // Nothing has passed since the culprits were named, so the fault may be the gate's.
    this.setConvictions([]);
    return this.judged(NONE);
  }
}

/** Finds the fixes that make a gate or a check fail. It is pure: the same answers always bring the same questions. */
export function bisect<Failure>(subject: Case<Failure>): Asking<Failure, Judgement<Failure>> {
  return new Search(subject).judge();
}
