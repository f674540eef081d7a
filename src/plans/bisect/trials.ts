// Runs the trials of a search within its budget.
import { type Fix, type FixSet, numbersOf, type SearchBudget } from '../../core/index.ts';
import { packSelection } from '../selection.ts';

/** `verify` asks about a selection that could land; `narrow` and `confirm` look for the last such run's failure. */
export type Purpose = 'verify' | 'baseline' | 'narrow' | 'confirm';

export type Question = { selection: FixSet; purpose: Purpose };

export interface Answer<Failure> {
  /** Null for a pass. */
  failure: Failure | null;
  milliseconds: number;
}

/** A procedure that runs nothing itself: it yields selections and is told how each fared. */
export type Asking<Failure, Result> = Generator<Question, Result, Answer<Failure>>;

export class BudgetSpent extends Error {}

// Kept back to verify a subset once the search itself has to stop.
const CLOSING_RUNS = 2;

/** The runs of one search: what they cost and what they showed. */
export class Trials<Failure> {
  private readonly budget: SearchBudget;
  runs = 0;
  passes = 0;
  private milliseconds = 0;
  private last = { key: '', failures: 0, isComplete: false };

  constructor(budget: SearchBudget) {
    this.budget = budget;
  }

  get runsLeft(): number {
    return this.budget.runs - this.runs;
  }

  /** How many times in a row this very selection has just failed. */
  failuresInARow(selection: FixSet): number {
    return this.last.key === packSelection(selection) ? this.last.failures : 0;
  }

  /** A run that traces one failure does not count, since it may not have looked for any other. */
  hasJustPassed(selection: FixSet): boolean {
    return this.last.isComplete && !this.last.failures && this.last.key === packSelection(selection);
  }

  /** A run that the budget cannot refuse. */
  *insist(selection: FixSet, purpose: Purpose): Asking<Failure, Failure | null> {
    const { failure, milliseconds } = yield { selection, purpose };
    const key = packSelection(selection);
    const failures = failure === null ? 0 : 1 + (key === this.last.key ? this.last.failures : 0);
    this.last = { key, failures, isComplete: purpose === 'verify' || purpose === 'baseline' };
    this.runs++;
    this.milliseconds += milliseconds;
    if (failure === null) this.passes++;
    return failure;
  }

  /** Throws BudgetSpent. */
  *run(selection: FixSet, purpose: Purpose): Asking<Failure, Failure | null> {
    const { seconds = Infinity } = this.budget;
    if (this.runsLeft <= CLOSING_RUNS || this.milliseconds >= seconds * 1000) throw new BudgetSpent();
    return yield* this.insist(selection, purpose);
  }
}

/** Answers a procedure's questions one after another. */
export async function answerAll<Failure, Result>(
  asking: Asking<Failure, Result>,
  test: (question: Question) => Failure | null | Promise<Failure | null>,
): Promise<Result> {
  for (let next = asking.next(); ; ) {
    if (next.done) return next.value;
    const started = performance.now();
    const failure = await test(next.value);
    next = asking.next({ failure, milliseconds: performance.now() - started });
  }
}

/** Fixes that the search cannot part: a group, or one fix. */
export type Unit = readonly number[];

/** The units in plan order, except that each comes after those it needs. So every prefix can land. */
export function unitsOf(fixes: readonly Fix[]): Unit[] {
  const groups = [...Map.groupBy(fixes, ({ n, group }) => group ?? n).values()];
  const groupOf = new Map(groups.flatMap((group) => group.map(({ n }) => [n, group] as const)));
  const visited = new Set<Fix[]>();
  const units: Unit[] = [];
  const visit = (group: Fix[] | undefined): void => {
    if (!group || visited.has(group)) return;
    visited.add(group);
    for (const { needs = [] } of group) for (const n of needs) visit(groupOf.get(n));
    units.push(numbersOf(group));
  };
  groups.forEach(visit);
  return units;
}

export const isIn = (selection: FixSet, unit: Unit): boolean => selection.has(unit[0] as number);
