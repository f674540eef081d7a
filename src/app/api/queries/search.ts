import type { Outcome } from '../../../core/model/lifecycle.ts';
import type { Project } from '../project.ts';

export interface SearchOptions {
  campaign?: string;
  outcome?: Outcome;
  /** Words that the path or the rule must hold, in any case. */
  text?: string;
}

/** The numbers of the findings that match, for `cards`. No sheet is read, so it stays quick on any campaign. */
export function search(project: Project, { campaign: id, outcome, text = '' }: SearchOptions = {}): number[] {
  const { ledger } = project;
  const campaign = project.campaign(id).id;
  const findingStates = ledger.events.findingStates(campaign);
  const words = text.toLowerCase().split(/\s+/);
  return ledger.findings.entries(campaign).flatMap(({ first, path, rules, ruleIndexes }) => {
    const matching = rules.map((rule) => words.every((word) => `${path} ${rule}`.toLowerCase().includes(word)));
    return ruleIndexes.flatMap((rule, index) =>
      matching[rule] && (!outcome || findingStates.of(first + index).outcome === outcome) ? [first + index] : [],
    );
  });
}
