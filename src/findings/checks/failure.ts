// Traces a check's objection to the fixes that cause it.
import type { Fix, FixSet, PlanContent, SearchBudget, ShownFinding, SkippedFix } from '../../core/index.ts';
import { clip, counted, findingText, grouped } from '../../core/index.ts';
import { bisect } from '../../plans/bisect/bisect.ts';
import { suspectsAt } from '../../plans/bisect/suspects.ts';
import { answerAll } from '../../plans/bisect/trials.ts';
import { type Explanation, skipsOf } from '../../plans/bisect/vetoes.ts';
import type { CheckFinding } from './check.ts';
import { redact } from './secrets.ts';

/** Why a check will not let a selection land. */
export interface FailedCheck {
  /** "check `npx tsc`", "built-in check". */
  by: string;
  errors: CheckFinding[];
  /** Set, with no errors, when the check gave no verdict: how it ended, then what it printed. */
  failure?: string;
}

/** With a focus, only that check is asked, and only about that error. */
export type Examine = (selection: FixSet, focus?: FailedCheck) => Promise<FailedCheck | null>;

const RUNS_FOR_A_CULPRIT = 5;
// With every fix, with none, and the two that close a search.
const RUNS_TO_SETTLE = 4;
const QUOTED_ERRORS = 20;
const LONGEST_MESSAGE = 300;

export function shown({ path, line, rule, message, severity }: CheckFinding): ShownFinding {
  return { path, line, rule, message: clip(redact(message), LONGEST_MESSAGE), severity };
}

export function explain({ by, errors, failure }: FailedCheck): Explanation {
  if (failure !== undefined) {
    const [ending, ...output] = redact(failure).split('\n');
    return { summary: `the ${by} gave no verdict: ${ending}`, output: output.join('\n') };
  }
  const [first, ...others] = errors.slice(0, QUOTED_ERRORS).map(shown).map(findingText);
  if (errors.length > QUOTED_ERRORS) others.push(`and ${grouped(errors.length - QUOTED_ERRORS)} more`);
  const count = others.length ? `${counted(errors.length, 'error')}, first ` : '';
  return { summary: `the ${by} reports ${count}${first}`, output: others.join('\n') };
}

/**
 * The errors that bear on a focus. A part of a plan often has errors of its own, such as the spacing that a later
 * round mends, and those must not be taken for the one that is being traced.
 */
export function inFocus(errors: CheckFinding[], focus?: FailedCheck): CheckFinding[] {
  const [traced] = focus?.errors ?? [];
  return traced ? errors.filter(({ path, rule }) => path === traced.path && rule === traced.rule) : errors;
}

export interface Inquiry {
  plan: PlanContent;
  fixes: readonly Fix[];
  examine: Examine;
  budget: SearchBudget;
  isDeterministic?: boolean;
}

/** Finds the fixes that the checks object to, as a failing gate's are found. An objection to no fix at all is returned. */
export async function attribute({ plan, examine, ...subject }: Inquiry): Promise<SkippedFix[] | FailedCheck> {
  let focus: FailedCheck | undefined;
  const budget = { ...subject.budget };
  const search = bisect<FailedCheck>({
    ...subject,
    budget,
    suspectsOf({ errors: [traced, ...others] }, selection) {
      const otherFiles = new Map(others.filter(({ path }) => path !== traced?.path).map(({ path }) => [path, []]));
      return {
        ...suspectsAt(plan, selection, new Map(traced && [[traced.path, traced.line ? [traced.line] : []]])),
        inOtherFiles: suspectsAt(plan, selection, otherFiles).inFiles,
      };
    },
    kindOf: ({ by, errors: [traced] }) => JSON.stringify([by, traced?.path, traced?.rule]),
  });
  const judgement = await answerAll(search, async ({ selection, purpose }) => {
    const failedCheck = await examine(selection, purpose === 'narrow' || purpose === 'confirm' ? focus : undefined);
    if (purpose !== 'verify' || !failedCheck) return failedCheck;
    // Where the budget cannot reach every file, it is not spent on a few: the files without errors land at once.
    const files = new Set(failedCheck.errors.map(({ path }) => path)).size;
    if (!focus && files * RUNS_FOR_A_CULPRIT > budget.runs) budget.runs = Math.min(budget.runs, RUNS_TO_SETTLE);
    focus = failedCheck;
    return failedCheck;
  });
  if (judgement.kind === 'judged') {
    const cause = focus ? `; ${explain(focus).summary}` : '';
    return skipsOf(plan.fixes, subject.fixes, judgement, explain).map((skip) =>
      skip.outcome === 'deferred' ? { ...skip, reason: skip.reason + cause } : skip,
    );
  }
  if (judgement.failure.failure !== undefined) return judgement.failure;
  const { summary, output } = explain(focus ?? judgement.failure);
  const reason = `--baseline absolute allows no error, old or new, and ${summary}\n${output}`.trimEnd();
  return subject.fixes.map(({ n }) => ({ n, outcome: 'vetoed', reason }));
}
