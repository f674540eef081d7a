// Reads the simple form of a fix, which people and agents write.
import { z } from 'zod';
import { SeveritySchema } from '../../../core/model/wire.ts';
import { hasEntryWith, hasKeys, parseEntry } from '../json.ts';
import { BYTES, severityNamed } from '../producers.ts';
import type { Place, Reader, ReportedFinding, ReportedFix } from '../report.ts';

const TOOL = 'proposal';

export const SimpleFixSchema = z.object({
  path: z.string().min(1).describe('The file'),
  old: z.string().describe('The exact text to replace, which must occur once; empty to create the file'),
  new: z.string().describe('The text to put in its place'),
  message: z.string().optional().describe('Why'),
  line: z.int().min(1).optional().describe('The line that the old text starts on, where it occurs more than once'),
  rule: z.string().min(1).optional().describe('A name to select it by'),
  severity: SeveritySchema.optional(),
  group: z.string().min(1).optional().describe('Fixes of one group land together or not at all'),
});
export type SimpleFix = z.infer<typeof SimpleFixSchema>;

export const creationOf = (path: string, text: string, executable?: boolean): ReportedFix => ({
  safety: 'unlabelled',
  operations: [{ kind: 'create', path, executable }],
  edits: text ? [{ place: { kind: 'offsets', counting: BYTES, start: 0, end: 0 }, text }] : [],
});

export function fromSimpleFix(fix: SimpleFix, tool = TOOL): ReportedFinding {
  const { path, old, line, rule = TOOL, message = 'A proposed change', severity = 'warn', group } = fix;
  const place: Place | undefined = old ? { kind: 'text', text: old, line } : undefined;
  const edits = place && [{ place, text: fix.new, ownLineEnds: true }];
  const change: ReportedFix = edits ? { safety: 'unlabelled', edits } : creationOf(path, fix.new);
  return { tool, rule, message, severity, path, place, group, fixes: [change], selfEvident: true };
}

/** Agents write null for a key that they leave out, numbers as text, and any usual name for a severity. */
function tidied(entry: Record<string, unknown>): Record<string, unknown> {
  const stated = Object.fromEntries(Object.entries(entry).filter(([, value]) => value !== null));
  if (typeof stated.line === 'string') stated.line = Number(stated.line);
  if (typeof stated.severity === 'string' && stated.severity !== 'off')
    stated.severity = severityNamed(stated.severity.trim());
  return stated;
}

export const simple: Reader = {
  format: 'the simple form',
  recognises: ({ values }) => hasEntryWith(values, 'path', 'old') || hasEntryWith(values, 'path', 'new'),
  read: ({ values }) => ({
    findings: values.flat().map((entry) => {
      const stated = hasKeys(entry) ? tidied(entry) : {};
      const { path, group } = stated;
      const origin = { tool: TOOL, path: typeof path === 'string' ? path : '' };
      // A malformed entry keeps its group, whose other fixes must not land without it.
      const finding = parseEntry(SimpleFixSchema, stated, origin, fromSimpleFix);
      return { ...finding, group: typeof group === 'string' ? group : undefined };
    }),
  }),
};
