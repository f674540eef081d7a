// The kinds of error that Remedy tells apart.

/** Bad usage or input. The message names the cause and is shown without a stack trace. */
export class InputError extends Error {
  override readonly name = 'InputError';
}

/** The machine cannot do what was asked: a program is missing, or the engine does not start. */
export class SetupError extends Error {
  override readonly name = 'SetupError';
}

/** Something is in the way that may well be gone later, such as a forge that is down or a lock of git's. */
export class PassingFault extends SetupError {}

/** A step has failed in a way that trying again would not mend. The message is for a person. */
export class StepError extends Error {
  override readonly name = 'StepError';
}

/** One fix cannot land. Others are not affected. */
export class FixError extends Error {
  readonly outcome: 'refused' | 'stale' | 'excluded';
  override readonly name = 'FixError';

  constructor(outcome: 'refused' | 'stale' | 'excluded', reason: string) {
    super(reason);
    this.outcome = outcome;
  }
}

/** The step's value, or the FixError that it threw. */
export function attempt<T>(step: () => T): T | FixError {
  try {
    return step();
  } catch (error) {
    if (error instanceof FixError) return error;
    throw error;
  }
}

/** The other way round: throws a FixError that was returned. */
export function orThrow<T>(result: T | FixError): T {
  if (result instanceof FixError) throw result;
  return result;
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

export const codeOf = (error: unknown): string | undefined => (error as { code?: string } | undefined)?.code;

const SQLITE = { busy: 5, ioError: 10, full: 13, cannotOpen: 14 };
// The low byte is SQLite's primary result code.
const sqliteCodeOf = (error: unknown): number => ((error as { errcode?: number } | undefined)?.errcode ?? 0) & 0xff;

export const isBusyDatabase = (error: unknown): boolean => sqliteCodeOf(error) === SQLITE.busy;
export const isFullDisk = (error: unknown): boolean => codeOf(error) === 'ENOSPC' || codeOf(error) === 'EDQUOT';

/** Whether a step that failed with this error is worth trying again. Every error of the operating system is. */
export function isPassing(error: unknown): boolean {
  const isFromSystem = /^E[A-Z]+$/.test(String(codeOf(error)));
  return error instanceof PassingFault || isFromSystem || Object.values(SQLITE).includes(sqliteCodeOf(error));
}
