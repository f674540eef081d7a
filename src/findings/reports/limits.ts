import { InputError } from '../../core/errors.ts';
import { LIMITS } from '../../core/limits.ts';
import { grouped } from '../../core/words.ts';

/** A report past one of these is refused. docs/formats.md states them. */
export const REPORT_LIMITS = {
  bytes: LIMITS.reportBytes,
  findings: LIMITS.findings,
  nesting: 200,
  containers: 30_000_000,
} as const;

export const tooManyFindings = (): InputError =>
  new InputError(`it holds more than ${grouped(REPORT_LIMITS.findings)} findings`);
