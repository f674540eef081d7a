// What Remedy remembers of a rejection or a veto, to know the finding when it is reported again.
import { z } from 'zod';
import type { RejectionReason } from './decision.ts';
import { HashSchema } from './wire.ts';

const count = z.int().min(0);

/** Where a finding starts in one version of its file: on this line, at a column in `from..to`. */
export const SpotSchema = z.strictObject({
  /** The digest of that version's outline. */
  outline: HashSchema,
  line: count,
  from: count,
  to: count,
  /** Set once Remedy has changed its text, so that its message may have changed too. */
  rewritten: z.literal(true).optional(),
});

/** Hashes of a correction: whole, of the text that it replaces, and of the words that it adds and removes. */
const CorrectionSchema = z.strictObject({ whole: z.string(), old: z.string(), gist: z.string() });

/** One thing that a rejection names. The list of them is stored under the digest that was signed. */
export const SubjectSchema = z.strictObject({
  kind: z.enum(['finding', 'remediation']),
  /** The id of the finding or of the remediation. */
  target: z.string(),
  finding: z.string(),
  evidenceHash: HashSchema,
  path: z.string(),
  line: z.int(),
  tool: z.string(),
  rule: z.string(),
  message: z.string(),
  text: z.string(),
  correction: CorrectionSchema.optional(),
  /** The oldest first. Empty for a finding that is known by its id alone. */
  spots: z.array(SpotSchema),
});

export type Spot = z.infer<typeof SpotSchema>;
export type Correction = z.infer<typeof CorrectionSchema>;
export type Subject = z.infer<typeof SubjectSchema>;

/** Who said no and why: a person's signed rejection, or the landing whose gate or check vetoed the fix. */
export type SuppressionCause = { decision: string; at: string } & (
  | { outcome: 'rejected'; by: string; reason: RejectionReason }
  /** With `group`, it is the whole of that group that is vetoed, and none of its members alone. */
  | { outcome: 'vetoed'; campaign: string; reason: string; group?: string }
);

/** A standing "no" to a finding or to one correction. It outlives its campaign. */
export type Suppression = Subject & SuppressionCause & { renamed?: true };

/** What a withdrawal names. */
export const SuppressionNameSchema = z.strictObject({ decision: z.string(), target: z.string() });
export type SuppressionName = z.infer<typeof SuppressionNameSchema>;

export const keyOfSuppression = ({ decision, target }: SuppressionName): string => `${decision} ${target}`;
