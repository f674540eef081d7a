import type { Activities } from '../activities/index.js';
import type { VerdictRef } from '../activities/verdicts.js';
import { watch } from './steps.js';

/** An approver with no ledger follows their approval through this. */
export function verdict(input: VerdictRef): ReturnType<Activities['awaitVerdict']> {
  return watch('Wait for what becomes of the approval').awaitVerdict(input);
}
