// Chooses the fixes for a landing's next trial.
import { clip, type Fix, type SkippedFix, StepError } from '../../core/index.ts';
import { bisect, type Judgement } from '../../plans/bisect/bisect.ts';
import { mentionsIn, suspectsAt } from '../../plans/bisect/suspects.ts';
import type { Asking, Question } from '../../plans/bisect/trials.ts';
import { type Explanation, skipsOf } from '../../plans/bisect/vetoes.ts';
import { packSelection } from '../../plans/selection.ts';
import type { GateFailure } from '../../platform/ledger/landings.ts';
import type { Authority } from '../decide/approval.ts';
import type { Step } from '../step.ts';

/** What follows from the trials so far. */
export type NextStep =
  | ({ kind: 'try' } & Question)
  /** With `keep`, the last trial passed, and what it wrote stays. */
  | { kind: 'end'; keep: boolean; skips: SkippedFix[]; problem?: string };

const REASON_OUTPUT_LENGTH = 4000;

/** A search that has been told of a landing's first trials. */
interface Replay {
  landing: string;
  search: Asking<GateFailure, Judgement<GateFailure>>;
  next: IteratorResult<Question, Judgement<GateFailure>>;
  answered: number;
}

// Every step of every trial asks, so the search is replayed from its start only after a restart.
let latest: Replay | undefined;

const outputOf = ({ ledger }: Step, { outputDigest }: GateFailure): string => ledger.blobs.get(outputDigest).toString();

function explain(step: Step, failure: GateFailure): Explanation {
  const output = outputOf(step, failure);
  const half = REASON_OUTPUT_LENGTH / 2;
  const ending = output.slice(-half).replace(/^[\udc00-\udfff]/, '');
  const excerpt = output.length > REASON_OUTPUT_LENGTH ? `${clip(output, half)}\n[...]\n${ending}` : output;
  return { summary: `the ${failure.what}`, output: excerpt };
}

function replay(step: Step, { landing, plan }: Authority, fixes: readonly Fix[]): Replay['next'] {
  const finished = landing.trials.filter(({ failure }) => failure !== undefined);
  let current = latest;
  latest = undefined;
  if (current?.landing !== landing.id || current.answered > finished.length) {
    const search = bisect<GateFailure>({
      fixes,
      budget: plan.header.settings.searchBudget,
      kindOf: ({ isCheck }) => isCheck,
      suspectsOf(failure, selection) {
        const said = `${failure.isCheck ? failure.what : ''}\n${outputOf(step, failure)}`;
        return suspectsAt(plan, selection, mentionsIn(said, plan.files.keys()));
      },
    });
    current = { landing: landing.id, search, next: search.next(), answered: 0 };
  }
  for (const { selection, failure = null, milliseconds = 0 } of finished.slice(current.answered)) {
    if (current.next.done || packSelection(current.next.value.selection) !== selection)
      throw new StepError('Another version of Remedy began this search. Approve the plan again');
    current.next = current.search.next({ failure, milliseconds });
    current.answered++;
  }
  latest = current;
  return current.next;
}

function halt(step: Step, failure: GateFailure, consequence: string): NextStep {
  const problem = `The ${failure.what}${consequence}\n${outputOf(step, failure)}`;
  return { kind: 'end', keep: false, skips: [], problem: problem.trimEnd() };
}

/** Decides which approved fixes to write next. It depends on the ledger alone, so a restart decides the same. */
export function nextStepOf(step: Step, authority: Authority): NextStep {
  const { landing, plan, approved } = authority;
  const { allOrNothing } = plan.header.settings;
  const vetoed = new Set(landing.vetoes?.map(({ n }) => n));
  const fixes = plan.fixes.filter(({ n }) => approved.has(n) && !vetoed.has(n));
  if (!fixes.length || (allOrNothing && vetoed.size)) return { kind: 'end', keep: false, skips: [] };
  const first = landing.trials[0]?.failure;
  if (allOrNothing && first)
    return halt(step, first, ', so nothing landed. Run without --all-or-nothing to find the fixes that break it.');

  const { done, value } = replay(step, authority, fixes);
  if (!done) return { kind: 'try', ...value };
  if (value.kind === 'broken') {
    const way = 'Make it pass and approve the plan again, or start a campaign with another --gate.';
    return halt(step, value.failure, ` without any fix too, so nothing landed and no fix is blamed. ${way}`);
  }
  const skips = skipsOf(plan.fixes, fixes, value, (failure) => explain(step, failure));
  return { kind: 'end', keep: value.passed.size > 0, skips };
}
