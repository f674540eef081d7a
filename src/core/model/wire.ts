// The V1 wire formats of findings and remediations.
import { z } from 'zod';
import { LIMITS } from '../limits.ts';
import { REMEDIATION_STATUSES } from './lifecycle.ts';

// The wire contracts count UTF-16 code units, which zod's own length checks need not.
export const textUpTo = (length: number): z.ZodString =>
  z
    .string()
    .refine((value) => value.length <= length, `Too long: expected at most ${length} characters`)
    .meta({ maxLength: length });
export const nameUpTo = (length: number): z.ZodString => textUpTo(length).min(1);

export const HashSchema = z.string().regex(/^[0-9a-f]{64}$/);
export const LineSchema = z.int().min(1);

const STATUSES = [
  'confirmed',
  'undocumented',
  'stale-or-unverified',
  'conflict',
  'unresolved',
  'not-analyzed',
] as const;
export const KnowledgeStatusSchema = z.enum(STATUSES);
export const SeveritySchema = z.enum(['off', 'info', 'warn', 'error']);
export const RoutingSchema = z.enum(['proposed', 'excluded', 'routed-to-L2', 'pending-version']);
export const CoverageStatusSchema = z.enum(['complete', 'partial', 'not-analyzed', 'not-applicable']);

export const linesInOrder = (lines: { lineStart?: number; lineEnd?: number }): boolean =>
  lines.lineStart === undefined || lines.lineEnd === undefined || lines.lineEnd >= lines.lineStart;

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

export const FindingV1Schema = z.strictObject({
  type: z.literal('finding'),
  schemaVersion: z.literal(1),
  id: nameUpTo(128),
  category: nameUpTo(128),
  assertion: z.strictObject({ document: nameUpTo(512), key: nameUpTo(512) }),
  evidenceHash: HashSchema,
  status: KnowledgeStatusSchema,
  layer: z.enum(['L0', 'L1', 'L2']),
  confidence: z.number().min(0).max(1),
  severity: SeveritySchema,
  entities: z.array(nameUpTo(256)).max(64),
  evidence: z.array(EvidenceSchema).min(1).max(64),
  routing: RoutingSchema,
  generator: nameUpTo(512).optional(),
  coverage: z.array(CoverageSchema).max(32),
  provenance: z.strictObject({ repository: nameUpTo(512), revision: nameUpTo(128), configurationHash: HashSchema }),
  documentationUpdate: z.literal('updated-in-this-change').optional(),
  priority: z.literal('low').optional(),
  changedDescendantPaths: z.array(nameUpTo(512)).max(64).optional(),
});

export type FindingV1 = z.infer<typeof FindingV1Schema>;

const RangeSchema = z
  .strictObject({ start: z.int().min(0), end: z.int().min(0) })
  .refine((range) => range.end >= range.start, 'end is before start');

const EditV1Schema = z
  .strictObject({
    path: nameUpTo(512),
    range: RangeSchema,
    expectedRegionHash: HashSchema,
    original: textUpTo(100_000),
    replacement: textUpTo(100_000),
    lineStart: LineSchema,
    lineEnd: LineSchema,
    anchors: z
      .strictObject({
        before: textUpTo(LIMITS.anchorLength),
        after: textUpTo(LIMITS.anchorLength),
        search: RangeSchema.refine(
          (range) => range.end - range.start <= LIMITS.anchorSearchBytes,
          `wider than ${LIMITS.anchorSearchBytes} bytes`,
        ),
      })
      .optional(),
  })
  .refine(linesInOrder, 'lineEnd is before lineStart');

const RevisionSchema = nameUpTo(128);

export const RemediationV1Schema = z.strictObject({
  type: z.literal('remediation'),
  schemaVersion: z.literal(1),
  id: nameUpTo(128),
  findingId: nameUpTo(128),
  evidenceHash: HashSchema,
  configurationHash: HashSchema,
  regionHashAlgo: z.literal('sha256-bytes-v1'),
  coordinates: z.literal('utf8-byte-half-open-v1'),
  baseRevision: RevisionSchema,
  edits: z.array(EditV1Schema).min(1).max(256),
  diff: textUpTo(1_000_000),
  status: z.enum(REMEDIATION_STATUSES),
  binding: z.strictObject({
    revision: RevisionSchema,
    evidenceHash: HashSchema,
    configurationHash: HashSchema,
    artifactHash: HashSchema,
  }),
  revalidation: z
    .strictObject({
      fromRevision: RevisionSchema,
      toRevision: RevisionSchema,
      evidenceHash: HashSchema,
      configurationHash: HashSchema,
    })
    .optional(),
  approval: z.strictObject({ by: nameUpTo(256), bindingHash: HashSchema }).optional(),
  presentation: z.strictObject({ revision: RevisionSchema, artifactHash: HashSchema }).optional(),
});

export type EditV1 = z.infer<typeof EditV1Schema>;
export type RemediationV1 = z.infer<typeof RemediationV1Schema>;
