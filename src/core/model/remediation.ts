import { z } from 'zod';
import { LIMITS } from '../limits.ts';
import { REMEDIATION_STATUSES } from './lifecycle.ts';
import { HashSchema, LineSchema, linesInOrder, nameUpTo, textUpTo } from './wire-shared.ts';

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
