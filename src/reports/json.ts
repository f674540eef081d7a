import type { z } from 'zod';
import { InputError } from '../contracts/errors.js';
import { firstFault } from '../contracts/wire-shared.js';
import type { ReportedFinding } from './report.js';

export function hasKeys(value: unknown, ...keys: string[]): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && keys.every((key) => key in value);
}

/** For the parts of a report without which none of it can be read. */
export function parseWhole<T>(schema: z.ZodType<T>, value: unknown): T {
  const parsed = schema.safeParse(value);
  if (!parsed.success) throw new InputError(firstFault(parsed.error));
  return parsed.data;
}

/** For one entry of a report: a malformed one is refused, and does not stop the others. */
export function parseEntry<T>(
  schema: z.ZodType<T>,
  value: unknown,
  origin: { tool: string; path: string },
  convert: (entry: T) => ReportedFinding,
): ReportedFinding {
  const parsed = schema.safeParse(value);
  if (parsed.success) return convert(parsed.data);
  const reason = `the report's entry is malformed (${firstFault(parsed.error)})`;
  return {
    ...origin,
    rule: 'malformed-entry',
    message: reason,
    severity: 'error',
    fixes: [],
    setAside: { outcome: 'refused', reason },
  };
}
