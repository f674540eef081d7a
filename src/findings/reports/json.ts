// Finds and validates the JSON in a report.
import { z } from 'zod';
import { grouped, InputError, LIMITS, messageOf, tooManyFindings } from '../../core/index.ts';
import { firstFault } from '../../core/model/wire.ts';
import type { ReportedFinding } from './report.ts';

// Producers write null for what they leave out.
export const maybeText = z.string().nullish();
export const maybeNumber = z.number().nullish();

export const hasKeys = (value: unknown, ...keys: string[]): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && keys.every((key) => key in value);

/** Whether a report that is an array, or one value a line, holds an entry with these keys. */
export function hasEntryWith(values: unknown[], ...keys: string[]): boolean {
  const isEntry = (value: unknown): boolean => hasKeys(value, ...keys);
  return values.some((value) => (Array.isArray(value) ? value.slice(0, 100).some(isEntry) : isEntry(value)));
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

const QUOTE = 0x22;
const BACKSLASH = 0x5c;
const OPEN_BRACKET = 0x5b;
const CLOSE_BRACKET = 0x5d;
const OPEN_BRACE = 0x7b;
const CLOSE_BRACE = 0x7d;

// A log line such as "[warn] ..." starts no JSON value.
const OPENING = String.raw`(?=\[\s*(?:[[{\]"]|$(?![^]))|\{\s*(?:["}]|$(?![^])))`;
const AT_START = new RegExp(String.raw`^\s*${OPENING}`);

export const startsWithJson = (text: string): boolean => AT_START.test(text);

/** Measures values without building them, so that one past a limit costs no memory. */
class Scanner {
  private readonly text: string;
  private containers = 0;
  private readonly members = new Uint32Array(LIMITS.nesting + 1);

  constructor(text: string) {
    this.text = text;
  }

  /** Where the array or object that starts here ends; the text's end if it never does. */
  endOf(start: number): number {
    const { text, members } = this;
    for (let at = start, depth = 0; at < text.length; at++) {
      const code = text.charCodeAt(at);
      if (code < QUOTE) continue;
      if (code === QUOTE) at = this.endOfString(at);
      else if (code === OPEN_BRACE || code === OPEN_BRACKET) this.open(depth++);
      else if ((code === CLOSE_BRACE || code === CLOSE_BRACKET) && depth) {
        members[depth] = 0;
        if (--depth === 0) return at + 1;
      }
    }
    return text.length;
  }

  private open(depth: number): void {
    const { nesting, findings, containers } = LIMITS;
    if (depth === nesting) throw new InputError(`its JSON is nested more than ${nesting} levels deep`);
    if (++(this.members[depth] as number) > findings) throw tooManyFindings();
    if (++this.containers > containers) throw new InputError(`it holds more than ${grouped(containers)} JSON objects`);
  }

  private endOfString(start: number): number {
    const { text } = this;
    for (let at = text.indexOf('"', start + 1); at !== -1; at = text.indexOf('"', at + 1)) {
      let escapes = 0;
      while (text.charCodeAt(at - escapes - 1) === BACKSLASH) escapes++;
      if (escapes % 2 === 0) return at;
    }
    return text.length;
  }
}

/** Each JSON array or object that starts a line or follows another. A banner or a summary around them is passed over. */
export function jsonValues(text: string): unknown[] {
  const scanner = new Scanner(text);
  const following = new RegExp(String.raw`[ \t\r]*${OPENING}`, 'y');
  const spans: [number, number][] = [];
  for (let at = 0; at < text.length; ) {
    following.lastIndex = at;
    if (following.test(text)) {
      at = scanner.endOf(following.lastIndex);
      spans.push([following.lastIndex, at]);
    } else at = text.indexOf('\n', at) + 1 || text.length;
  }
  return spans.map(([start, end]) => {
    try {
      return JSON.parse(text.slice(start, end)) as unknown;
    } catch (error) {
      const line = text.slice(0, start).split('\n').length;
      const cause = messageOf(error).replace(/\s+/g, ' ');
      throw new InputError(`it is truncated or not valid JSON (in the value at line ${line}: ${cause})`);
    }
  });
}
