import { z } from 'zod';
import { type Coverage, clip, InputError } from '../../core/index.ts';
import { firstFault } from '../../core/model/wire.ts';
import type { ReportedFinding } from './report.ts';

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
  return {
    ...origin,
    rule: 'malformed-entry',
    message: reason,
    severity: 'error',
    fixes: [],
    setAside: { outcome: 'refused', reason },
  };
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

/** What a producer says that it did not analyse, or not wholly. */
export function gap(
  analyzer: string,
  scope: string,
  reason: string,
  status: Coverage['status'] = 'not-analyzed',
): Coverage {
  return { analyzer: clip(analyzer, 128), scope: clip(scope || '.', 512), status, reason: clip(reason, 1024) };
}
