import type { Activities } from '../activities/index.ts';
import type { VerdictRef } from '../activities/verdicts.ts';
import { watch } from './steps.ts';

/** An approver with no ledger follows their approval through this. */
export function verdict(input: VerdictRef): ReturnType<Activities['awaitVerdict']> {
  return watch('Wait for what becomes of the approval').awaitVerdict(input);
}
