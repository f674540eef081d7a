import { z } from 'zod';
import {
  CoverageSchema,
  EvidenceSchema,
  HashSchema,
  KnowledgeStatusSchema,
  nameUpTo,
  RoutingSchema,
  SeveritySchema,
} from './wire-shared.ts';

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
