// The exit statuses of the `remedy` command.
import type { ApprovalSummary } from '../api/commands/approve.ts';
import type { CampaignSummary } from '../api/queries/status.ts';

export const EXIT = { done: 0, halted: 1, badInput: 2, waiting: 3, interrupted: 130 } as const;

export function exitOfCampaign({ state, problems, outcomes, reviews, parked, retrying }: CampaignSummary): number {
  if (parked.length || retrying.length) return EXIT.halted;
  if (state === 'waiting') return reviews.some(({ hasFailed }) => hasFailed) ? EXIT.halted : EXIT.waiting;
  const nothingWasUsable = Object.keys(outcomes).join() === 'refused';
  if (state === 'invalid' || nothingWasUsable) return EXIT.badInput;
  return state === 'done' && !problems.length ? EXIT.done : EXIT.halted;
}

const BY_RESULT: Record<ApprovalSummary['result'], number> = {
  landed: EXIT.done,
  presented: EXIT.done,
  incomplete: EXIT.halted,
  cancelled: EXIT.halted,
  refused: EXIT.badInput,
  counted: EXIT.waiting,
};

export const exitOfApproval = ({ result, state }: Pick<ApprovalSummary, 'result'> & { state?: string }): number =>
  result === 'landed' && state === 'halted' ? EXIT.halted : BY_RESULT[result];
