// The parts of SARIF 2.1.0 that Remedy reads. Producers write null for what they leave out.
import { z } from 'zod';

const string = z.string().nullish();
const number = z.number().nullish();
const level = z.enum(['none', 'note', 'warning', 'error']).nullish();

const TextSchema = z.object({ text: string, markdown: string });
const TextsSchema = z.record(z.string(), TextSchema).nullish();
const MessageSchema = TextSchema.extend({ id: string, arguments: z.array(z.coerce.string()).nullish() });
const ContentSchema = z.object({ text: string, binary: z.base64().nullish() });
const ArtifactLocationSchema = z.object({ uri: string, uriBaseId: string, index: number });
const RegionSchema = z.object({
  startLine: number,
  startColumn: number,
  endLine: number,
  endColumn: number,
  charOffset: number,
  charLength: number,
  byteOffset: number,
  byteLength: number,
  snippet: z.object({ text: string }).nullish(),
});
const LocationsSchema = z
  .array(
    z.object({
      physicalLocation: z
        .object({
          artifactLocation: ArtifactLocationSchema.nullish(),
          region: RegionSchema.nullish(),
          contextRegion: RegionSchema.nullish(),
        })
        .nullish(),
    }),
  )
  .nullish();
const FixSchema = z.object({
  description: MessageSchema.nullish(),
  artifactChanges: z.array(
    z.object({
      artifactLocation: ArtifactLocationSchema,
      replacements: z.array(z.object({ deletedRegion: RegionSchema, insertedContent: ContentSchema.nullish() })),
    }),
  ),
});
const RuleReferenceSchema = z.object({
  id: string,
  index: number,
  toolComponent: z.object({ index: number, name: string }).nullish(),
});

export const ResultSchema = z.object({
  ruleId: string,
  ruleIndex: number,
  rule: RuleReferenceSchema.nullish(),
  kind: string,
  level,
  message: MessageSchema,
  locations: LocationsSchema,
  analysisTarget: ArtifactLocationSchema.nullish(),
  fixes: z.array(FixSchema).nullish(),
  suppressions: z.array(z.object({ status: string })).nullish(),
  baselineState: string,
});

const RuleSchema = z.object({
  id: string,
  shortDescription: TextSchema.nullish(),
  messageStrings: TextsSchema,
  defaultConfiguration: z.object({ level: level.catch(undefined) }).nullish(),
});
const ComponentSchema = z.object({
  name: z.string(),
  rules: z.array(RuleSchema).nullish(),
  globalMessageStrings: TextsSchema,
});
const NotificationsSchema = z
  .array(z.object({ level: string, message: MessageSchema.nullish(), locations: LocationsSchema }))
  .nullish();
const InvocationSchema = z.object({
  executionSuccessful: z.boolean().nullish(),
  ruleConfigurationOverrides: z
    .array(z.object({ descriptor: RuleReferenceSchema, configuration: z.object({ level }) }))
    .nullish(),
  toolExecutionNotifications: NotificationsSchema,
  toolConfigurationNotifications: NotificationsSchema,
});

export const RunSchema = z.object({
  tool: z.object({ driver: ComponentSchema, extensions: z.array(ComponentSchema).nullish() }),
  columnKind: z.enum(['utf16CodeUnits', 'unicodeCodePoints', 'bytes']).nullish(),
  newlineSequences: z.array(z.string().min(1).max(8)).min(1).max(16).nullish(),
  defaultEncoding: string,
  artifacts: z
    .array(
      z.object({
        location: ArtifactLocationSchema.nullish(),
        parentIndex: number,
        encoding: string,
        contents: ContentSchema.nullish(),
        hashes: z.record(z.string(), z.string()).nullish(),
      }),
    )
    .nullish(),
  originalUriBaseIds: z.record(z.string(), ArtifactLocationSchema).nullish(),
  invocations: z.array(InvocationSchema).nullish(),
  versionControlProvenance: z.array(z.object({ revisionId: string })).nullish(),
  externalPropertyFileReferences: z.object({ results: z.array(z.unknown()).nullish() }).nullish(),
  results: z.custom<unknown[]>(Array.isArray, 'Expected an array').nullish(),
});

export type Run = z.infer<typeof RunSchema>;
export type Result = z.infer<typeof ResultSchema>;
export type Fix = z.infer<typeof FixSchema>;
export type Region = z.infer<typeof RegionSchema>;
export type Message = z.infer<typeof MessageSchema>;
export type Rule = z.infer<typeof RuleSchema>;
export type Component = z.infer<typeof ComponentSchema>;
export type ArtifactLocation = z.infer<typeof ArtifactLocationSchema>;
