import { z } from 'zod';

// The wire contracts count UTF-16 code units, which zod's own length checks need not.
export const textUpTo = (length: number): z.ZodString =>
  z
    .string()
    .refine((value) => value.length <= length, `Too long: expected at most ${length} characters`)
    .meta({ maxLength: length });
export const nameUpTo = (length: number): z.ZodString => textUpTo(length).min(1);

export const HashSchema = z.string().regex(/^[0-9a-f]{64}$/);
export const LineSchema = z.int().min(1);

export const KnowledgeStatusSchema = z.enum([
  'confirmed',
  'undocumented',
  'stale-or-unverified',
  'conflict',
  'unresolved',
  'not-analyzed',
]);
export const SeveritySchema = z.enum(['off', 'info', 'warn', 'error']);
export const RoutingSchema = z.enum(['proposed', 'excluded', 'routed-to-L2', 'pending-version']);
export const CoverageStatusSchema = z.enum(['complete', 'partial', 'not-analyzed', 'not-applicable']);

export function linesInOrder(lines: { lineStart?: number; lineEnd?: number }): boolean {
  return lines.lineStart === undefined || lines.lineEnd === undefined || lines.lineEnd >= lines.lineStart;
}

export const EvidenceSchema = z
  .strictObject({
    source: z.enum(['code', 'configuration', 'documentation', 'agent', 'derived']),
    path: nameUpTo(512),
    lineStart: LineSchema.optional(),
    lineEnd: LineSchema.optional(),
    contentHash: HashSchema.optional(),
    context: textUpTo(1024).optional(),
  })
  .refine(linesInOrder, 'lineEnd is before lineStart');

export const CoverageSchema = z.strictObject({
  analyzer: nameUpTo(128),
  analyzerVersion: nameUpTo(64).optional(),
  scope: nameUpTo(512),
  status: CoverageStatusSchema,
  reason: textUpTo(1024).optional(),
  evidence: z.array(EvidenceSchema).max(32).optional(),
});

export type KnowledgeStatus = z.infer<typeof KnowledgeStatusSchema>;
export type Severity = z.infer<typeof SeveritySchema>;
export type Routing = z.infer<typeof RoutingSchema>;
export type Evidence = z.infer<typeof EvidenceSchema>;
export type Coverage = z.infer<typeof CoverageSchema>;

/** The first fault that a schema found, as "where: what". */
export function firstFault(error: z.ZodError): string {
  const [issue] = error.issues;
  return issue?.path.length ? `${z.core.toDotPath(issue.path)}: ${issue.message}` : String(issue?.message);
}
