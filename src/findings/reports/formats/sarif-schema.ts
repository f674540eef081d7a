// The parts of SARIF 2.1.0 that Remedy reads. Producers write null for what they leave out.
import { z } from 'zod';
import { maybeNumber, maybeText } from '../json.ts';

const level = z.enum(['none', 'note', 'warning', 'error']).nullish();

const TextSchema = z.object({ text: maybeText, markdown: maybeText });
const TextsSchema = z.record(z.string(), TextSchema).nullish();
const MessageSchema = TextSchema.extend({ id: maybeText, arguments: z.array(z.coerce.string()).nullish() });
const ContentSchema = z.object({ text: maybeText, binary: z.base64().nullish() });
const ArtifactLocationSchema = z.object({ uri: maybeText, uriBaseId: maybeText, index: maybeNumber });
const RegionSchema = z.object({
  startLine: maybeNumber,
  startColumn: maybeNumber,
  endLine: maybeNumber,
  endColumn: maybeNumber,
  charOffset: maybeNumber,
  charLength: maybeNumber,
  byteOffset: maybeNumber,
  byteLength: maybeNumber,
  snippet: z.object({ text: maybeText }).nullish(),
});
const PhysicalLocationSchema = z.object({
  artifactLocation: ArtifactLocationSchema.nullish(),
  region: RegionSchema.nullish(),
  contextRegion: RegionSchema.nullish(),
});
const LocationsSchema = z.array(z.object({ physicalLocation: PhysicalLocationSchema.nullish() })).nullish();
const ReplacementSchema = z.object({ deletedRegion: RegionSchema, insertedContent: ContentSchema.nullish() });
const ChangeSchema = z.object({ artifactLocation: ArtifactLocationSchema, replacements: z.array(ReplacementSchema) });
const FixSchema = z.object({ description: MessageSchema.nullish(), artifactChanges: z.array(ChangeSchema) });
const ToolSchema = z.object({ index: maybeNumber, name: maybeText });
const RuleReferenceSchema = z.object({ id: maybeText, index: maybeNumber, toolComponent: ToolSchema.nullish() });

export const ResultSchema = z.object({
  ruleId: maybeText,
  ruleIndex: maybeNumber,
  rule: RuleReferenceSchema.nullish(),
  kind: maybeText,
  level,
  message: MessageSchema,
  locations: LocationsSchema,
  analysisTarget: ArtifactLocationSchema.nullish(),
  fixes: z.array(FixSchema).nullish(),
  suppressions: z.array(z.object({ status: maybeText })).nullish(),
  baselineState: maybeText,
});

const RuleSchema = z.object({
  id: maybeText,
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
  .array(z.object({ level: maybeText, message: MessageSchema.nullish(), locations: LocationsSchema }))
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
  defaultEncoding: maybeText,
  artifacts: z
    .array(
      z.object({
        location: ArtifactLocationSchema.nullish(),
        parentIndex: maybeNumber,
        encoding: maybeText,
        contents: ContentSchema.nullish(),
        hashes: z.record(z.string(), z.string()).nullish(),
      }),
    )
    .nullish(),
  originalUriBaseIds: z.record(z.string(), ArtifactLocationSchema).nullish(),
  invocations: z.array(InvocationSchema).nullish(),
  versionControlProvenance: z.array(z.object({ revisionId: maybeText })).nullish(),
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
