import { sha256 } from '../../core/hash.ts';
import { tokenOf } from '../../core/model/ids.ts';
import type { Movement, Plan, PlanContent, Setback, Settings } from '../../core/model/records.ts';
import { remainder } from '../../plans/remainder.ts';
import { describeSetbacks, movementsOf, withConsequences } from '../../plans/skipped.ts';
import { record, type Step, StepError } from '../step.ts';

export interface Revision {
  content: PlanContent;
  /** What changed, for the person who saw the last version. */
  cause: string;
  settings?: Settings;
  /** Digest of findings that were added. */
  newEvidence?: string;
  setbacks?: readonly Setback[];
  movements?: Movement[];
  /** Further effects, such as "3 moved". */
  effects?: string[];
  data?: Record<string, unknown>;
}

export const tokenOfPlan = ({ header: { name }, digest }: Plan): string => tokenOf({ name, digest });

/** Stores a plan's next version, which voids the token of this one. */
export function revise(step: Step, plan: Plan, revision: Revision): Plan {
  const { content, cause, settings = plan.header.settings, setbacks = [], movements = [], effects = [] } = revision;
  const { name, campaign, repository } = plan.header;
  const evidenceDigest = revision.newEvidence
    ? sha256(plan.header.evidenceDigest + revision.newEvidence)
    : plan.header.evidenceDigest;
  return step.ledger.transaction(() => {
    if (step.ledger.plans.head(name).digest !== plan.digest)
      throw new StepError(`${tokenOfPlan(plan)} was revised meanwhile`);
    const next = step.ledger.plans.add(
      { name, campaign, repository, parent: plan.digest, settings, evidenceDigest },
      content,
    );
    const outcome = [...effects, ...describeSetbacks(setbacks)].join(', ');
    record(step, {
      type: 'revised',
      summary: outcome ? `${cause}: ${outcome}` : cause,
      data: { from: tokenOfPlan(plan), to: tokenOfPlan(next), ...revision.data },
      movements: [...movements, ...movementsOf(setbacks)],
    });
    return next;
  });
}

/** The plan without these fixes and those that need them. */
export function without(plan: PlanContent, causes: readonly Setback[]): { content: PlanContent; setbacks: Setback[] } {
  const setbacks = withConsequences(plan.fixes, causes);
  return {
    setbacks,
    content: setbacks.length ? remainder(plan, new Set(), new Set(setbacks.map(({ n }) => n))) : plan,
  };
}
