/** Bad usage or input. The message names the cause and is shown without a stack trace. */
export class InputError extends Error {
  override readonly name = 'InputError';
}

/** The machine cannot do what was asked: a program is missing, or the engine does not start. */
export class SetupError extends Error {
  override readonly name = 'SetupError';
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

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function codeOf(error: unknown): string | undefined {
  return (error as { code?: string } | undefined)?.code;
}
