// Makes a new version of a plan.
import type { Plan, PlanContent, Settings, SkippedFix, StateChange } from '../../core/index.ts';
import { numbersOf, StepError, tokenOf } from '../../core/index.ts';
import { remainder } from '../../plans/remainder.ts';
import { describeSkips, stateChangesOf, withConsequences } from '../../plans/skipped.ts';
import { record, type Step } from '../step.ts';

export interface Revision {
  content: PlanContent;
  /** What changed, for the person who saw the last version. */
  cause: string;
  settings?: Settings;

  skips?: readonly SkippedFix[];
  stateChanges?: StateChange[];
  /** Further effects, such as "3 moved". */
  effects?: string[];
  /** The files whose change is the cause. */
  files?: string[];
}

export const tokenOfPlan = ({ header: { name }, digest }: Plan): string => tokenOf({ name, digest });

/** Stores a plan's next version, which voids the token of this one. */
export function revise(step: Step, plan: Plan, revision: Revision): Plan {
  const { content, cause, settings = plan.header.settings, skips = [], stateChanges = [], effects = [] } = revision;
  const { name, campaign, repository, evidenceDigest } = plan.header;
  const binding = { name, campaign, repository, parent: plan.digest, settings, evidenceDigest };
  const next = step.ledger.plans.prepare(binding, content);
  return step.ledger.transaction(() => {
    if (step.ledger.plans.head(name).digest !== plan.digest)
      throw new StepError(`${tokenOfPlan(plan)} was revised meanwhile`);
    step.ledger.plans.add(next);
    const outcome = [...effects, ...describeSkips(skips)].join(', ');
    record(step, {
      type: 'revised',
      summary: outcome ? `${cause}: ${outcome}` : cause,
      data: { from: tokenOfPlan(plan), to: tokenOfPlan(next), files: revision.files },
      stateChanges: [...stateChanges, ...stateChangesOf(skips)],
    });
    return next;
  });
}

/** The plan without these fixes and those that need them. */
export function without(plan: PlanContent, causes: SkippedFix[]): { content: PlanContent; skips: SkippedFix[] } {
  const skips = withConsequences(plan.fixes, causes);
  return { skips, content: skips.length ? remainder(plan, new Set(), new Set(numbersOf(skips))) : plan };
}
