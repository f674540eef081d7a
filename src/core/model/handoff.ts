// The wire format of a handoff to a coding agent.
import { z } from 'zod';
import { CoverageStatusSchema, EvidenceSchema, nameUpTo, RoutingSchema, textUpTo } from './wire.ts';

/** How many entries each list may hold. */
export const HANDOFF_BOUNDS = {
  readBeforeEditing: 64,
  editRoots: 32,
  checks: 32,
  notes: 16,
  related: 16,
  relatedEvidence: 8,
  pendingFindings: 32,
  analyzed: 16,
  coverage: 32,
} as const;

const CODE_TARGETS = ['package', 'area', 'module', 'document'] as const;
const PRODUCT_TARGETS = ['app', 'screen', 'flow', 'component', 'intent', 'change', 'search'] as const;
const PathSchema = nameUpTo(512);
const SectionSchema = z.enum(['evidenceExcerpts', 'related', 'neighbours', 'summaries']);

const CaveatsSchema = z.strictObject({
  pendingFindings: z
    .array(z.strictObject({ id: nameUpTo(128), status: nameUpTo(64), routing: RoutingSchema }))
    .max(HANDOFF_BOUNDS.pendingFindings),
  analyzed: z.array(z.strictObject({ repository: PathSchema, revision: nameUpTo(128) })).max(HANDOFF_BOUNDS.analyzed),
  coverage: z
    .array(z.strictObject({ scope: PathSchema, status: CoverageStatusSchema, reason: textUpTo(1024).optional() }))
    .max(HANDOFF_BOUNDS.coverage),
});

const RelatedSchema = z.strictObject({
  id: nameUpTo(256),
  path: PathSchema,
  direction: z.enum(['imports', 'imported-by']),
  strength: z.int().min(1),
  evidence: z.array(PathSchema).max(HANDOFF_BOUNDS.relatedEvidence),
});

/** It also reads the handoffs of writers that know no caveats. */
export const AgentHandoffV1Schema = z.strictObject({
  type: z.literal('agent-handoff'),
  schemaVersion: z.literal(1).default(1),
  source: PathSchema,
  target: z.strictObject({
    type: z.enum([...CODE_TARGETS, ...PRODUCT_TARGETS]),
    id: nameUpTo(256),
    path: PathSchema.optional(),
    group: nameUpTo(128).optional(),
    layer: nameUpTo(32).optional(),
  }),
  startHere: PathSchema,
  readBeforeEditing: z.array(PathSchema).max(HANDOFF_BOUNDS.readBeforeEditing),
  editRoots: z.array(PathSchema).max(HANDOFF_BOUNDS.editRoots),
  checks: z.array(nameUpTo(256)).max(HANDOFF_BOUNDS.checks),
  notes: z.array(nameUpTo(1024)).max(HANDOFF_BOUNDS.notes),
  humanDoc: PathSchema.nullable().optional(),
  bridge: z
    .strictObject({
      humanDoc: z.enum(['linked', 'missing', 'external']),
      action: nameUpTo(256).optional(),
      bootstrap: nameUpTo(256).optional(),
    })
    .optional(),
  playbookPatterns: z.array(z.url()).max(16).optional(),
  related: z.array(RelatedSchema).max(HANDOFF_BOUNDS.related).optional(),
  explain: z.record(nameUpTo(64), z.array(PathSchema).max(16)).optional(),
  evidence: z.array(EvidenceSchema).max(32).optional(),
  metadata: z.record(nameUpTo(64), z.unknown()).optional(),
  budget: z
    .strictObject({
      budgetTokens: z.int(),
      tokens: z.strictObject({
        total: z.int(),
        budget: z.int(),
        core: z.int(),
        sections: z.partialRecord(SectionSchema, z.int()),
      }),
      fits: z.boolean(),
      order: z.array(SectionSchema),
      kept: z.array(SectionSchema),
      dropped: z.array(SectionSchema),
      tokenMethod: z.literal('approximate'),
    })
    .optional(),
  caveats: CaveatsSchema.optional(),
});

export type AgentHandoffV1 = z.infer<typeof AgentHandoffV1Schema>;
export type Caveats = z.infer<typeof CaveatsSchema>;
export type Related = z.infer<typeof RelatedSchema>;

export interface HandoffIndex {
  type: 'handoff-index';
  schemaVersion: 1;
  /** By the path of their target. */
  handoffs: Record<string, AgentHandoffV1>;
}
