import { z } from 'zod';
import { InputError } from '../../core/index.ts';
import { firstFault } from '../../core/model/wire.ts';
import type { ReportedFinding } from './report.ts';

// Producers write null for what they leave out.
export const maybeText = z.string().nullish();
export const maybeNumber = z.number().nullish();

export function hasKeys(value: unknown, ...keys: string[]): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && keys.every((key) => key in value);
}

/** Whether a report that is an array, or one value a line, holds an entry with these keys. */
export function hasEntryWith(values: unknown[], ...keys: string[]): boolean {
  return values.some((value) =>
    Array.isArray(value) ? value.slice(0, 100).some((entry) => hasKeys(entry, ...keys)) : hasKeys(value, ...keys),
  );
}

/** For the parts of a report without which none of it can be read. */
export function parseWhole<T>(schema: z.ZodType<T>, value: unknown): T {
  const parsed = schema.safeParse(value);
  if (!parsed.success) throw new InputError(firstFault(parsed.error));
  return parsed.data;
}

const compiled = new WeakMap<z.ZodType, z.ZodType>();

/** For one entry of a report: a malformed one is refused, and does not stop the others. */
export function parseEntry<T, Result>(
  schema: z.ZodType<T>,
  value: unknown,
  origin: { tool: string; path: string },
  convert: (entry: T) => Result,
): Result | ReportedFinding {
  const parsed = (compiled.getOrInsertComputed(schema, () => z.compile(schema)) as z.ZodType<T>).safeParse(value);
  if (parsed.success) return convert(parsed.data);
  const reason = `the report's entry is malformed (${firstFault(parsed.error)})`;
  const setAside = { outcome: 'refused', reason } as const;
  return { ...origin, rule: 'malformed-entry', message: reason, severity: 'error', fixes: [], setAside };
}

/** For a list of entries that each name their own file. */
export function parseEntries<T, Result>(
  schema: z.ZodType<T>,
  values: readonly unknown[],
  tool: string,
  convert: (entry: T) => Result,
): (Result | ReportedFinding)[] {
  const origin = { tool, path: '' };
  return values.map((value) => parseEntry(schema, value, origin, convert));
}
